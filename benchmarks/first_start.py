"""What the first start costs: in the app, or with the commands beside another release.

python benchmarks/first_start.py [--beside CHECKOUT]
"""

import argparse
import json
import os
import secrets
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

import psutil

from tellwise.formats.phh_writer import format_phhs
from tellwise.play.simulated import HERO, simulated_hands

TOKEN = secrets.token_hex()
HEADERS = {"content-type": "application/octet-stream", "authorization": f"Bearer {TOKEN}"}


def ask(address: str, body: bytes | None = None) -> Any:
    with urlopen(Request(address, body, HEADERS)) as response:
        return json.load(response) if "/api/" in address else response.read()


def run_job(app: str, path: str, body: bytes = b"") -> None:
    job = ask(f"{app}api/jobs/{path}", body)
    while (job := ask(f"{app}api/jobs/{job['id']}"))["state"] in ("waiting", "running"):
        time.sleep(0.5)
    assert job["state"] == "done", job


def commands(hands: bytes, checkout: Path) -> float:
    """Return the CPU time of an import, a report and a short review, with nothing compiled."""
    lines = ["import", "hands.phhs"], ["report", HERO], ["review", HERO, "--last", "10", "--jobs", "1"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "hands.phhs").write_bytes(hands)
        environment = os.environ | {"NUMBA_CACHE_DIR": folder, "PYTHONPATH": str(checkout.resolve() / "src")}
        times = [sum(os.times()[2:4])]
        for line in lines:
            command = [sys.executable, "-m", "tellwise", "--library", "library", *line]
            subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
            times.append(sum(os.times()[2:4]))
    costs = (
        f"{line[0]} {end - start:.1f} s" for line, (start, end) in zip(lines, pairwise(times), strict=True)
    )
    print(f"{checkout}:", ", ".join(costs), flush=True)
    return times[-1] - times[0]


def in_the_app(hands: bytes) -> None:
    with tempfile.TemporaryDirectory() as folder:
        cache, began = Path(folder, "kernels"), time.perf_counter()
        command = [sys.executable, "-m", "tellwise", "--library", f"{folder}/library", "serve", "--json"]
        environment = os.environ | {"NUMBA_CACHE_DIR": str(cache), "TELLWISE_COMPILE_AHEAD": "1"}
        with psutil.Popen(
            [*command, "--port", "0", "--token", TOKEN], stdout=subprocess.PIPE, env=environment
        ) as server:

            def tell(stage: str) -> None:
                """CPU time counts the server and those of its processes that have ended."""
                cpu, clock = sum(server.cpu_times()[:4]), time.perf_counter() - began
                print(f"{stage:<24}{clock:8.1f} s clock{cpu:8.1f} s CPU", flush=True)

            try:
                ask(app := json.loads(server.stdout.readline())["url"].partition("?")[0])
                tell("first page")
                while (parts := ask(f"{app}api/compiling"))["done"] < parts["total"]:
                    time.sleep(1)
                tell("compiled")
                run_job(app, "import?file_name=hands.phhs", hands)
                run_job(app, f"review?last=10&name={HERO.replace(' ', '+')}")
                tell("an import and a review")
            finally:
                server.terminate()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", type=Path, help="the folder of another release")
    other, some = parser.parse_args().beside, "".join(format_phhs(simulated_hands(300, seed=1))).encode()
    if other:
        print(f"ratio {commands(some, Path(__file__).parents[1]) / commands(some, other):.2f}")
    else:
        in_the_app(some)

"""The app's first start: how soon it answers, what compiling costs, and what is left for a first review.

python benchmarks/first_start.py
"""

import json
import os
import secrets
import subprocess
import sys
import tempfile
import time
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


def main() -> None:
    hands = "".join(format_phhs(simulated_hands(300, seed=1))).encode()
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
                kernels = len(list(cache.rglob("*.nbc")))
                print(f"{stage:<24}{clock:8.1f} s clock{cpu:8.1f} s CPU{kernels:6} kernels", flush=True)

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
    main()

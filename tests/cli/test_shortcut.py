"""From the downloaded folder to a shortcut that opens the app."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs
import pytest
from typer.testing import CliRunner

from tellwise.cli.app import app
from tellwise.cli.shortcut import shortcut_for
from tests.cli.test_library_commands import tellwise

AWKWARD = "Ibex's 100% $HOME & co"
posix = pytest.mark.skipif(os.name == "nt", reason="needs sh")


@pytest.fixture(autouse=True)
def _own_desktop(tmp_path, monkeypatch):
    for name in ("user_desktop_path", "user_data_path"):
        monkeypatch.setattr(platformdirs, name, lambda *_, **__: tmp_path)


def test_the_shortcut_serves_the_library_that_was_named(tmp_path):
    path = Path(tellwise("--library", tmp_path / "mine", "shortcut", "--json")["path"])
    text = path.read_text(encoding="utf-8")
    assert sys.executable in text and str(tmp_path / "mine") in text and "serve" in text


def test_a_script_passes_any_path_on_as_it_is():
    command = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))", AWKWARD]
    path, text = shortcut_for("win32" if os.name == "nt" else "darwin", command)
    path.write_bytes(text.encode())
    path.chmod(0o755)
    assert json.loads(subprocess.check_output([path])) == [AWKWARD]


def test_on_windows_the_users_name_stays_out_of_the_script(monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: r"C:\Users\Zoë")
    assert '\r\n"%USERPROFILE%\\py.exe"\r\n' in shortcut_for("win32", [r"C:\Users\Zoë\py.exe"])[1]


def test_a_desktop_entry_is_escaped_as_its_specification_asks():
    assert 'Exec="py" "Ibex\'s 100%% \\\\$HOME & co"\n' in shortcut_for("linux", ["py", AWKWARD])[1]


@posix
@pytest.mark.parametrize("has_avx2", [True, False])
def test_the_install_script_fetches_uv_installs_its_own_folder_and_opens_the_app(tmp_path, has_avx2):
    (folder := tmp_path / AWKWARD).mkdir()
    shutil.copy(Path(__file__).parents[2] / "install.sh", folder)
    stubs = {
        "path/curl": """echo 'echo "$PATH"; mkdir -p ~/.local; mv ~/fetched ~/.local/bin'""",
        "fetched/uv": 'case "$2 $3" in "dir ") echo ~;; dir*) dirname "$0";; *) echo "$PWD: $*";; esac',
        "fetched/tellwise": 'echo "$*"',
        "tellwise/bin/python": f"exit {int(not has_avx2)}",
    }
    for name, line in stubs.items():
        (stub := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        stub.write_text(f"#!/bin/sh\n{line}\n", encoding="utf-8")
        stub.chmod(0o755)
    for tool in ("sh", "dirname", "mkdir", "mv"):
        (tmp_path / "path" / tool).symlink_to(shutil.which(tool))
    environment = {"PATH": str(tmp_path / "path"), "HOME": str(tmp_path)}
    told = subprocess.check_output(["sh", folder / "install.sh"], env=environment, encoding="utf-8")
    path_that_uv_sees, *installs, start = told.splitlines()
    assert (path_that_uv_sees, start) == (environment["PATH"], "shortcut --serve")
    assert all(each.startswith(f"{folder}: tool install --managed-python") for each in installs)
    assert ("rtcompat" not in installs[-1]) == has_avx2 and installs[-1].endswith(" .")


def test_the_windows_script_clears_the_module_path_before_powershell_runs():
    script = (Path(__file__).parents[2] / "install.cmd").read_text(encoding="ascii")
    assert (
        script.index('set "PSModulePath="') < script.index("powershell -") < script.index("--managed-python")
    )


def test_the_app_that_an_installer_opens_compiles_ahead(tmp_path, monkeypatch):
    options = {}
    monkeypatch.setattr("tellwise.cli.shortcut.shortcut_for", lambda *_: (tmp_path / "shortcut", ""))
    monkeypatch.setattr("tellwise.web.server.serve", lambda library, **given: options.update(given))
    CliRunner().invoke(app, ["shortcut", "--serve"], catch_exceptions=False)
    assert options["compile_ahead"] and options["browser"]

"""From the downloaded folder to a shortcut that opens the app."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs
import pytest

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
def test_the_install_script_installs_its_own_folder_and_opens_the_app(tmp_path):
    (folder := tmp_path / AWKWARD).mkdir()
    shutil.copy(Path(__file__).parents[2] / "install.sh", folder)
    stubs = {"uv": '[ "$2" = dir ] && dirname "$0" || echo "$PWD: $*"', "tellwise": 'echo "$*"'}
    for name, line in stubs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{line}\n", encoding="utf-8")
        (tmp_path / name).chmod(0o755)
    path = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    told = subprocess.check_output(["sh", folder / "install.sh"], env=os.environ | path, encoding="utf-8")
    install, start = told.splitlines()
    assert install.startswith(f"{folder}: tool install") and install.endswith(" .")
    assert start == "shortcut --serve"

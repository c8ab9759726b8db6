"""The manual's examples and commands run, and its links lead somewhere."""

import dataclasses
import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer
from fastapi.testclient import TestClient
from typer.testing import CliRunner

from tellwise.cli.app import app
from tellwise.library.library import Library
from tellwise.play.simulated import simulated_hands
from tellwise.web.server import create_app
from tests.library import histories

ROOT = Path(__file__).parents[1]
PAGES = pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
# These wait for Ctrl-C, need a peer, write to the desktop, or fit for minutes. Tests of their own run them.
NOT_RUN = re.compile(
    r"\b(serve|shortcut|acpc|train|evaluate|scheduler|model\.safetensors)\b|study(?!.*--players)"
)
# Put after a command's own options, so that they win.
SHRINKING = {
    "advise": "--quick",
    "arena": "--hands 6 --jobs 1",
    "demo": "--hands 100",
    "flops": "--flops 1 --jobs 1",
    "gameplan": "--spots 1 --jobs 1",
    "import": "--jobs 1",
    "plan": "--quick",
    "review": "--last 1",
    "study": "--methods majority --jobs 1",
}


def blocks(page, *languages):
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)
    return [text for language, text in fenced if language in languages]


def commands(page):
    """The page's lines that call Tellwise: those in blocks, then those in its text."""
    listed = re.findall(r"^(?:\$ )?(tellwise .*)", "\n".join(blocks(page, "sh", "console", "")), re.M)
    return listed, re.findall(r"`(tellwise [^`]+)`", page.read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def practice(tmp_path_factory):
    """The first hands of ``tellwise demo --keep``, whose players and hands the examples name."""
    library = Library(tmp_path_factory.mktemp("practice"))
    library.add(simulated_hands(900))
    return library.path


@pytest.fixture
def _readers_folder(page, practice, tmp_path, monkeypatch):
    """Work in a folder with the files that the manual supposes, and on a copy of the practice library."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(practice, Library().path)
    shutil.copytree(ROOT / "examples", "examples")
    for folder in ("histories", "My Hand Histories"):
        histories.write(tmp_path / folder / "hands.txt", histories.text(1))
    shutil.make_archive("last-year", "zip", "histories")
    for language, name in (("toml", "spot.phh"), ("python", "mybot.py")):
        Path(name).write_text("".join(blocks(page, language)[:1]), encoding="utf-8")


@PAGES
@pytest.mark.usefixtures("_readers_folder")
def test_examples_run(page):
    exec(compile("\n".join(blocks(page, "python")), page.name, "exec"), {"__name__": "example"})


@PAGES
@pytest.mark.usefixtures("_readers_folder")
def test_commands_run_in_the_order_shown(page):
    listed, inline = commands(page)
    if any(" alias " in line for line in listed):
        one, other = histories.played(1, site="pokerstars"), histories.played(2, site="winamax")
        Library().add([_with_name(one, "Marmot"), _with_name(other, "Marmotte")])
    for line in listed + inline * (page.name == "README.md"):
        if not NOT_RUN.search(line.partition("#")[0]):
            words = [
                word for word in shlex.split(line, comments=True)[1:] if word != "--all"
            ]  # takes minutes
            result = CliRunner().invoke(app, words + SHRINKING.get(words[0], "").split())
            assert result.exit_code == 0, f"{line}: {result.exception or result.output}"


def _with_name(hand, name):
    return dataclasses.replace(hand, seats=(dataclasses.replace(hand.seats[0], name=name), *hand.seats[1:]))


def test_the_web_api_answers_its_examples(practice):
    addresses = re.findall(
        r'^curl "localhost:\d+(.*?)"', "".join(blocks(ROOT / "docs/web-api.md", "sh")), re.M
    )
    with TestClient(create_app(Library(practice)), base_url="http://localhost") as client:
        assert {client.get(address).status_code for address in addresses} == {200}


@PAGES
def test_commands_and_their_options_exist(page):
    group, (listed, inline) = typer.main.get_command(app), commands(page)
    for line in listed + inline:
        words = shlex.split(line.removesuffix("\\"), comments=True)
        named = [command for word in words if (command := group.get_command(None, word))]
        parameters = [each for command in (group, *named[:1]) for each in command.params]
        known = {option for each in parameters for option in each.opts + each.secondary_opts}
        assert named or words[1].startswith("--"), line
        assert {word for word in words if word.startswith("--")} <= known | {"--help"}, line


def test_every_benchmark_and_script_is_listed():
    listed = re.findall(r"`(\w+\.py)`", (ROOT / "docs/benchmarks.md").read_text(encoding="utf-8"))
    scripts = {path.name for folder in ("benchmarks", "scripts") for path in (ROOT / folder).glob("*.py")}
    assert set(listed) == scripts


@PAGES
def test_links_lead_somewhere(page):
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert heading in {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}

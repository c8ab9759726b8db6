"""What the manual shows, which is all that a release promises."""

import functools
import re
from pathlib import Path

_DOCS = Path(__file__).parents[1] / "docs"
_CODE = re.compile(r"```.*?```|`[^`\n]+`", re.DOTALL)


@functools.cache
def _page(name):
    return (_DOCS / name).read_text(encoding="utf-8")


def _code_in(texts):
    code = " ".join(each for text in texts for each in _CODE.findall(text))
    return {*re.findall(r"\w+", code), *re.findall(r"--[\w-]+", code)}


@functools.cache
def shown_of(name):
    """The words in code about a Python name or a command: on the pages that python.md gives for it, and in
    any paragraph that names it, and in the examples of python.md."""
    rows = [row for row in _page("python.md").splitlines() if f"`{name}`" in row]
    pages = [_page(page) for row in rows for page in re.findall(r"\(([\w-]+\.md)", row)]
    manual = [_page(path.name) for path in _DOCS.glob("*.md") if path.stem != "architecture"]
    parts = [
        part for page in manual for part in re.findall(r"```.*?```|(?:(?!```)[^\n]+\n)+", page, re.DOTALL)
    ]
    near = [part for part in parts if name in _code_in([part]) and "| command |" not in part]
    return _code_in(pages + near + re.findall(r"```.*?```", _page("python.md"), re.DOTALL))


@functools.cache
def shown_of_route(path):
    """The same for a route: in its row of web-api.md, and in any section that names it outside a table."""
    naming = re.compile(rf"{re.escape(path)}[`?\"]")
    texts = []
    for section in _page("web-api.md").split("\n## "):
        lines = [line for line in section.splitlines() if naming.search(line)]
        texts += lines if all(line.startswith("|") for line in lines) else [section]
    return _code_in(texts)


@functools.cache
def shown_in_web_api():
    return _code_in([_page("web-api.md")])

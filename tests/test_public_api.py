"""Nothing that the manual of a release showed may go, nor change its default. Additions are free.

At a release, ``python -m tests.test_public_api`` adds what is new to the list.
"""

import dataclasses
import enum
import inspect
import re
import tempfile
import typing
from pathlib import Path

import pytest
import typer

import tellwise
import tellwise.solver
import tellwise.trees
from tellwise.cli.app import app
from tellwise.web.server import create_app
from tests.manual import shown_in_web_api, shown_of, shown_of_route

PACKAGES = tellwise, tellwise.solver, tellwise.trees
PROMISED = Path(__file__).with_name("public_api.txt")
TREE_INTERNALS = ("tree_", "attributes_")  # named as scikit-learn wants what was fitted; it adds "*_request"
BUILT_BY_USERS = [
    getattr(tellwise, name) for name in ("Action", "Decision", "Hand", "Player", "Rake", "Seat", "StatFilter")
] + [tellwise.solver.PostflopSpot]


def _parameters(name, function):
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name[0] != "_"]
    for place, each in enumerate(parameters):
        where = "" if each.kind == each.KEYWORD_ONLY else f" {place}"
        yield f"{name}({each.name}{where})"
        if each.default is each.empty:
            yield from [f"{name} needs {each.name}"] * (each.name != "self")
        else:
            yield f"{name}({each.name}={_spelt(each.default)})"


def _spelt(default):
    """A record is spelt by the fields that are not at their own default, as it may gain more."""
    if dataclasses.is_dataclass(default):
        fields = (
            each.name for each in dataclasses.fields(default) if getattr(default, each.name) != each.default
        )
        return repr({name: getattr(default, name) for name in fields})
    return repr(default.as_posix() if isinstance(default, Path) else default)


def _options(name, command):
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        spellings = (
            [f"argument {arguments.index(each)}"] if each in arguments else each.opts + each.secondary_opts
        )
        yield from (f"{name} {spelling}" for spelling in spellings)
        yield (
            f"{name} needs {spellings[0]}"
            if each.required
            else f"{name} {spellings[0]}={_spelt(each.default)}"
        )
        if each.envvar:
            yield f"{name} {spellings[0]} from {each.envvar}"


def _fields(path, schema, components, within=()):
    """Yield the path of every field in an OpenAPI schema. A record that holds itself is entered twice."""
    if "$ref" in schema:
        record = schema["$ref"].rpartition("/")[2]
        if within.count(record) == 2:
            return
        schema, within = components[record], (*within, record)
    for name, field in schema.get("properties", {}).items():
        yield f"{path}.{name}"
        yield from _fields(f"{path}.{name}", field, components, within)
    for each in schema.get("anyOf", ()):
        yield from _fields(path, each, components, within)
    for each in (schema.get("items"), schema.get("additionalProperties")):
        if isinstance(each, dict):
            yield from _fields(f"{path}[]", each, components, within)


def _route(name, operation, components):
    yield name
    for each in operation.get("parameters", ()):
        yield f"{name} {each['name']}"
        default = each["schema"].get("default")
        yield f"{name} needs {each['name']}" if each["required"] else f"{name} {each['name']}={default!r}"
    answers = {f"-> {status}": each for status, each in operation["responses"].items() if status[0] == "2"}
    for part, content in (answers | {"body": operation.get("requestBody", {})}).items():
        schema = content.get("content", {}).get("application/json", {}).get("schema", {})
        yield from [f"{name} {part}"] * bool(content)
        yield from _fields(f"{name} {part} ", schema, components)


def _members(name, value):
    """Yield ``(name, value)`` for a public thing and all that is public in it, inherited or not."""
    yield name, value
    if inspect.isclass(value):
        ours = [base for base in value.__mro__ if base.__module__.startswith("tellwise.")]
        hints = typing.get_type_hints(value)
        members = {member for base in ours for member in (*vars(base), *inspect.get_annotations(base))}
        for member in members:
            if member[0] != "_" and not member.endswith("_request") and member not in TREE_INTERNALS:
                yield f"{name}.{member}", hints.get(member) or getattr(value, member)


def everything():
    for module in PACKAGES:
        for name in module.__all__:
            yield from _members(f"{module.__name__}.{name}", getattr(module, name))


def _can_be_called(value):
    """Records that Tellwise only returns may gain fields anywhere, so their constructors are not promised."""
    if inspect.isclass(value) and value.__module__.startswith("tellwise."):
        plain = not dataclasses.is_dataclass(value) and inspect.isfunction(value.__init__)
        pythons_own = value is tellwise.Bot or issubclass(value, enum.Enum)  # differs by Python version
        return value in BUILT_BY_USERS or (plain and not pythons_own)
    return inspect.isfunction(value) or inspect.ismethod(value)


def _types_in(hint):
    yield hint
    for each in hint if isinstance(hint, list) else typing.get_args(hint):
        yield from _types_in(each)


def offered():
    exported = {f"{module.__name__}.{name}" for module in PACKAGES for name in module.__all__}
    for name, value in everything():
        yield f"{name} = {value.value}" if isinstance(value, enum.Enum) else name
        if _can_be_called(value) and (name in exported or not inspect.isclass(value)):
            yield from _parameters(name, value)
    group = typer.main.get_command(app)
    yield from _options("tellwise", group)
    for name in group.list_commands(None):
        yield f"tellwise {name}"
        yield from _options(f"tellwise {name}", group.get_command(None, name))
    with tempfile.TemporaryDirectory() as folder:
        api = create_app(tellwise.Library(folder)).openapi()
    for path, methods in api["paths"].items():
        for method, operation in methods.items():
            yield from _route(f"{method.upper()} {path}", operation, api["components"]["schemas"])


def in_the_manual(line):
    """Tell whether the manual writes every name in a line of ``offered``."""
    if " needs " in line:  # or ``broken`` would take it for a new need
        return True
    if line.endswith(("=None", "=False", "=()")) or "(self " in line:
        return False
    names = line.partition("=")[0].partition(" from ")[0]
    if line.startswith("tellwise "):
        return set(re.findall(r"--[\w-]+", names)) <= shown_of(names.split()[1]) | {"--json", "--library"}
    if line.startswith("tellwise."):
        name, *members = re.findall(r"[A-Za-z_]\w*", re.sub(r"^tellwise\.(solver\.|trees\.)?", "", names))
        return set(members) <= shown_of(name) or bool(
            re.fullmatch(r"[\w.]+\(\w+ \d\)", line) and not members[1:]
        )
    _, path, *rest = names.split()
    words = set(re.findall(r"[a-z_]\w*", " ".join(rest))) - {"body"}
    return words <= (shown_of_route(path) if "->" in rest else shown_in_web_api())


def promised():
    return set(PROMISED.read_text(encoding="utf-8").splitlines())


def broken(before, now):
    """What is gone, and what an older function, command or route newly needs."""
    needs = {line for line in before ^ now if " needs " in line}
    return (before - now - needs) | {line for line in needs & now if line.partition(" needs ")[0] in before}


def test_no_promise_is_broken():
    assert broken(promised(), set(offered())) == set()


@pytest.mark.parametrize(
    ("later", "breaks"),
    [
        (lambda a, b=1, *, c=2: None, False),
        (lambda a=0, b=1: None, False),
        (lambda a, b=2: None, True),
        (lambda a: None, True),
        (lambda a, *, b=1: None, True),
        (lambda a, b=1, *, c: None, True),
    ],
)
def test_what_counts_as_a_break(later, breaks):
    before, now = ({"f", *_parameters("f", function)} for function in (lambda a, b=1: None, later))
    assert bool(broken(before, now)) == breaks


def test_the_walk_ends_in_a_record_that_holds_itself_and_sees_each_use_of_one():
    node = {"$ref": "#/components/schemas/Node"}
    components = {"Node": {"properties": {"name": {}, "children": {"items": node}}}}
    found = set(_fields("", {"properties": {"a": node, "b": node}}, components))
    below = "", ".name", ".children", ".children[].name", ".children[].children"
    assert found == {top + path for top in (".a", ".b") for path in below}


def test_no_private_type_can_be_reached_from_a_public_name():
    public = [getattr(module, name) for module in PACKAGES for name in module.__all__]
    leaks = set()
    for name, value in everything():
        if inspect.isclass(value):
            value = value.__init__ if _can_be_called(value) else value
        else:
            value = getattr(value, "fget", None) or getattr(value, "func", value)  # properties
        hints = list(typing.get_type_hints(value).values()) if _can_be_called(value) else value
        for kind in _types_in(hints):
            if inspect.isclass(kind) and kind.__module__.startswith("tellwise.") and kind not in public:
                leaks.add(f"{name}: {kind.__name__}")
    assert leaks == set()


def test_every_name_has_a_docstring_and_a_place_in_the_manual():
    manual = (PROMISED.parents[1] / "docs" / "python.md").read_text(encoding="utf-8")
    docstrings = {name: getattr(module, name).__doc__ or "" for module in PACKAGES for name in module.__all__}
    assert [name for name, text in docstrings.items() if not text or text.startswith(f"{name}(")] == []
    assert [name for name in docstrings if not re.search(rf"(`|tw\.){name}\b", manual)] == []


def test_only_what_the_manual_shows_is_promised():
    assert in_the_manual("tellwise.Advice.options") and in_the_manual("tellwise advise --trust")
    assert not in_the_manual("tellwise.Advice.unheard_of") and not in_the_manual(
        "tellwise advise --unheard-of"
    )


if __name__ == "__main__":
    lines = promised() | set(filter(in_the_manual, offered()))
    PROMISED.write_text("".join(f"{line}\n" for line in sorted(lines)), encoding="utf-8")

"""The templates' environment, and pages that hold all that they need in one file."""

import functools
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup

from tellwise.report import charts, figures, widgets, words

_FILTERS = (
    *("known_money", "roi", "finish", "hands_and_summaries"),
    *("number", "signed", "percent", "short", "count", "money", "account"),
    *("day", "days", "clock", "hour", "month", "zone", "duration", "site_name", "sentence", "conditions"),
)


def new_environment(*packages: str) -> jinja2.Environment:
    """Return an escaping environment over the ``templates`` folders of ``packages`` and of this one."""
    loaders = [jinja2.PackageLoader(package) for package in (*packages, "tellwise.report")]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {name: getattr(words, name) for name in _FILTERS}
    environment.globals |= {"charts": charts, "widgets": widgets, "version": version("tellwise"), "zip": zip}
    environment.globals |= figures.FOR_TEMPLATES
    return environment


def render_page(template: str, /, **context: Any) -> str:
    """Render a template that extends ``page.html``. The result loads nothing and runs no script."""
    return _environment().get_template(template).render(context)


@functools.cache
def _environment() -> jinja2.Environment:
    environment = new_environment()
    stylesheet = files("tellwise.report").joinpath("static", "style.css").read_text(encoding="utf-8")
    environment.globals["stylesheet"] = Markup(stylesheet)
    environment.globals["url"] = lambda path, **query: None  # a file has no other pages to lead to
    return environment

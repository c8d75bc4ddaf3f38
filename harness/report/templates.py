"""Renders the templates in `assets`, escaping every value."""

import json

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from scorer.problems import printable


def _script_data(data: object) -> Markup:
    """Return JSON for a script element. Only `<` could end the element, so it is escaped."""
    text = json.dumps(data, separators=(",", ":"), ensure_ascii=False).replace("<", "\\u003c")
    # A lone surrogate, as from a file's name, becomes its escape.
    return Markup(text.encode(errors="backslashreplace").decode())


def render_template(template: str, **values: object) -> str:
    environment = Environment(
        loader=PackageLoader("harness.report", "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"printable": printable, "script_data": _script_data}
    return environment.get_template(template).render(**values)

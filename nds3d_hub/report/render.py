"""One HTML file that holds its pictures, its polygons and its viewer."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from nds3d_hub.classes import Colours
from nds3d_hub.report.maps import viewer_for


def render(
    template: str,
    maps: Sequence[Mapping[str, Any]],
    classes: Sequence[str],
    colours: Colours,
    **parts: Any,
) -> bytes:
    """``parts`` are the template's other variables. All text in them is escaped."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    legend = {name: f"#{bytes(rgb).hex()}" for name, rgb in zip(classes, colours, strict=True)}
    page = environment.get_template(template)
    text = page.render(maps=maps, viewer=viewer_for(maps), legend=legend, **parts)
    return text.encode(errors="replace")

"""A map in a page: its pictures, its layers of polygons, and the viewer that shows them."""

import base64
import hashlib
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from geopandas import GeoDataFrame
from matplotlib import colormaps
from numpy.typing import NDArray
from PIL import Image

from nds3d_hub.classes import Colours
from nds3d_hub.drawing import NO_DATA_GREY, composite, height_range_m, paint, present
from nds3d_hub.report.features import encode_layer, script_json
from nds3d_hub.report.overview import Picture
from nds3d_hub.spec import NO_DATA

VIEWER = Path(__file__).with_name("viewer")
ERROR_RED = (230, 30, 30)
Pixels = NDArray[np.uint8]


def address(content: io.BytesIO, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content.getvalue()).decode()}"


def _ground(name: str, pixels: Pixels, caption: str, colours: Colours = ()) -> dict[str, str]:
    """A photograph, or with ``colours`` class numbers."""
    content, image = io.BytesIO(), Image.fromarray(pixels)
    if colours:
        image.putpalette(paint(np.arange(256), colours).tobytes())
    kind = "png" if colours else "jpeg"
    image.save(content, kind, quality=82)
    return {"name": name, "src": address(content, kind), "caption": caption}


def _grounds(picture: Picture, colours: Colours) -> list[dict[str, str]]:
    """The pictures to flip between."""
    bands, heights = present(picture.image, picture.bands)
    grounds = []
    if bands:
        caption = f"{', '.join(bands)}, in the colours that the model saw"
        grounds.append(_ground("Image", composite(bands), caption))
    for height in heights:
        low, high = height_range_m(height)
        shades = (np.nan_to_num(height - low) * (255 / (high - low))).clip(0, 255).astype(np.uint8)
        pixels = colormaps["viridis"](np.arange(256), bytes=True)[:, :3][shades]
        pixels[np.isnan(height)] = NO_DATA_GREY
        caption = f"From {low:.0f} m (violet) to {high:.0f} m (yellow). Dark grey has no height"
        grounds.append(_ground("Height", pixels, caption))
    if colours:
        grounds.append(_ground("Classes", picture.classes, "Dark grey has no data", colours))
    scored = (picture.labels != NO_DATA) & (picture.classes != NO_DATA)
    if scored.any():
        grounds.append(_ground("Labels", picture.labels, "Dark grey is not scored", colours))
        pale = composite(bands)[..., 1] // 16 if bands else np.full(scored.shape, 12, np.uint8)
        errors = np.where(picture.labels == picture.classes, pale, 16)
        greys = [(120 + 8 * level,) * 3 for level in range(16)]
        caption = "Red is wrong, and dark grey is not scored"
        shown = np.where(scored, errors, NO_DATA).astype(np.uint8)
        grounds.append(_ground("Errors", shown, caption, (*greys, ERROR_RED)))
    return grounds


def map_of(
    title: str, picture: Picture, colours: Colours, layers: Mapping[str, GeoDataFrame]
) -> dict[str, Any]:
    """What the template shows as one map. The layers go from the top down."""
    encoded = [encode_layer(name, frame, picture.grid) for name, frame in layers.items()]
    rows, columns = picture.grid.shape
    size_m = columns * picture.gsd_m, rows * picture.gsd_m
    grounds = _grounds(picture, colours)
    names = [ground["name"] for ground in grounds]
    return {
        "title": title,
        "gsd_m": picture.gsd_m,
        "grounds": grounds,
        "first": "Image" if encoded and "Image" in names else "Classes",
        "layers": encoded,
        "solid": any(row[2] > 0 for layer in encoded[:1] for row in layer["rows"]),
        "data": script_json({"size_m": size_m, "layers": encoded}),
    }


def viewer_for(maps: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """The script and styles that these maps need, with the licences of the libraries in them."""

    def text(*names: str) -> str:
        return "\n".join((VIEWER / name).read_text(encoding="utf-8") for name in names)

    solid = any(each["solid"] for each in maps)
    script = text("vendor/leaflet.js", *["vendor/three.js", "city.js"] * solid, "map.js")
    libraries = {"Leaflet": "leaflet"} | ({"three.js": "three"} if solid else {})
    return {
        "script": script,
        # The page's policy lets only this script run.
        "sha256": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "css": text("vendor/leaflet.css", "page.css"),
        "licences": {name: text(f"vendor/{file}.txt") for name, file in libraries.items()},
    }

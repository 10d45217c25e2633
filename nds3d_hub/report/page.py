"""The report: one HTML file with its pictures inside and no script."""

import base64
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from matplotlib import colormaps
from numpy.typing import NDArray
from PIL import Image

from nds3d_hub.classes import Colours
from nds3d_hub.drawing import NO_DATA_GREY, composite, paint
from nds3d_hub.hub import card
from nds3d_hub.report.figures import training_curve
from nds3d_hub.report.overview import Picture
from nds3d_hub.spec import NO_DATA, ModelSpec, Score
from nds3d_hub.training.history import Check

ERROR_RED = (230, 30, 30)
Pixels = NDArray[np.uint8]


def _address(content: io.BytesIO, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content.getvalue()).decode()}"


def _layer(name: str, pixels: Pixels, caption: str, photo: bool = False) -> dict[str, str]:
    kind, content = "jpeg" if photo else "png", io.BytesIO()
    Image.fromarray(pixels).save(content, kind, quality=88)
    return {"name": name, "src": _address(content, kind), "caption": caption}


def _layers(picture: Picture, colours: Colours) -> list[dict[str, str]]:
    layers = []
    hole = picture.classes == NO_DATA
    ground = np.full((*hole.shape, 3), 200, np.uint8)
    if picture.bands:
        ground = composite(picture.image, picture.bands).copy()
        ground[hole] = NO_DATA_GREY
        caption = f"{', '.join(picture.bands)}, in the colours that the model saw"
        layers.append(_layer("Image", ground, caption, photo=True))
    for height in picture.image[len(picture.bands) :]:
        low, high = np.percentile(height[~hole], [0.5, 99.5]) if not hole.all() else (0, 1)
        high = max(high, low + 1)
        pixels = colormaps["viridis"]((height - low) / (high - low), bytes=True)[..., :3].copy()
        pixels[hole] = NO_DATA_GREY
        caption = f"From {low:.0f} m (violet) to {high:.0f} m (yellow)"
        layers.append(_layer("Height", pixels, caption, photo=True))
    layers.append(_layer("Classes", paint(picture.classes, colours), "Dark grey has no data"))
    scored = (picture.labels != NO_DATA) & ~hole
    if scored.any():
        layers.append(_layer("Labels", paint(picture.labels, colours), "Dark grey is not scored"))
        errors = (ground.mean(axis=-1, keepdims=True) / 2 + 120).astype(np.uint8).repeat(3, -1)
        errors[~scored] = NO_DATA_GREY
        errors[scored & (picture.labels != picture.classes)] = ERROR_RED
        layers.append(_layer("Errors", errors, "Red is wrong, and dark grey is not scored"))
    return layers


def _render(
    spec: ModelSpec,
    pictures: Mapping[str, Picture],
    colours: Colours,
    areas: Mapping[str, Mapping[str, float]],
    **parts: Any,
) -> bytes:
    """``areas`` has, for each column of the table, the square metres of each class."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    maps = [
        {
            "title": title,
            "gsd_m": each.gsd_m,
            "shape": each.classes.shape,
            "layers": _layers(each, colours),
        }
        for title, each in pictures.items()
    ]
    names = next(iter(areas.values()))
    legend = {name: f"#{bytes(colour).hex()}" for name, colour in zip(names, colours, strict=True)}
    page = environment.get_template("page.html")
    return page.render(
        spec=spec, card=card, maps=maps, legend=legend, areas=areas, **parts
    ).encode()


def prediction_page(
    spec: ModelSpec,
    name: str,
    picture: Picture,
    area_m2: Mapping[str, float],
    buildings: int | None,
) -> bytes:
    areas = {"Mapped": area_m2}
    title = f"Map of {name}"
    return _render(
        spec, {name: picture}, spec.class_colours, areas, title=title, buildings=buildings
    )


def evaluation_page(
    spec: ModelSpec, score: Score, colours: Colours, pictures: Mapping[str, Picture], **parts: Any
) -> bytes:
    matrix = np.array(score.confusion) * score.protocol.label_gsd_m**2
    areas = {
        column: dict(zip(score.classes, matrix.sum(axis=axis).tolist(), strict=True))
        for axis, column in enumerate(["Mapped", "Labelled"])
    }
    parts = {"title": f"Scores on {score.protocol.dataset}", "scores": {"Score": score}} | parts
    return _render(spec, pictures, colours, areas, score=score, **parts)


def finetuning_page(
    spec: ModelSpec, colours: Colours, held_out: Picture, checks: Sequence[Check]
) -> bytes:
    content = io.BytesIO()
    training_curve(checks).savefig(content, format="png", dpi=110)
    return evaluation_page(
        spec,
        spec.scores[0],
        colours,
        {"The held-out blocks, side by side": held_out},
        title=f"Fine-tuning on {spec.training.city}",
        scores=card.before_and_after(spec),
        curve=_address(content, "png"),
    )

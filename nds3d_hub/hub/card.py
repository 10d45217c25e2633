"""A model card, rendered from a spec."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import yaml

from nds3d_hub.classes import BUILDING
from nds3d_hub.spec import ModelSpec, Protocol, Score

ARCHITECTURES = {
    "segnet": "SegNet, as in Petrich et al. (2021)",
    "segnet-lite": "SegNet Lite (Petrich et al. 2021)",
    "svm5x5": "An RBF support vector machine on 5 x 5 neighbourhoods (Petrich et al. 2021)",
    "fcdensenet56": "FC-DenseNet56, as in Schmitz et al. (2019)",
    "fcdensenet56-multitask": "FC-DenseNet56 with height as a second task (Schmitz et al. 2019)",
    "unet": "A four-stage U-Net (Ronneberger et al. 2015)",
}


def plain(text: object) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(r"([\\`*\[\]<>|&#~$]|(?<!\w)_|_(?!\w))", r"\\\1", " ".join(str(text).split()))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table whose cells stay text."""
    lines = [[plain(cell) for cell in row] for row in [header, *rows]]
    lines.insert(1, ["---"] * len(header))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def slug(text: str) -> str:
    """Text as a part of a name."""
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "-", letters.lower())[:40].strip("-") or "city"


def figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"


def some(names: Sequence[str]) -> str:
    """A list that stays short. The spec has all of it."""
    more = f" and {len(names) - 12:,} more" if len(names) > 40 else ""
    return ", ".join(names[:12] if more else names) + more


def protocol_rows(protocol: Protocol) -> list[tuple[str, str]]:
    """A protocol in words."""
    return [
        ("Tiles", some(protocol.tiles)),
        ("Grid", f"{protocol.label_gsd_m * 100:g} cm"),
        ("Erosion", protocol.erosion),
        ("Classes averaged", ", ".join(protocol.averaged)),
        ("Height", protocol.height),
        ("Colours", "one match over all tiles" if protocol.colours_matched else "not matched"),
        ("Pixels scored", f"{protocol.pixels_scored:,}"),
        ("Pixels without data", f"{protocol.pixels_without_data:,} labelled ones, not scored"),
        *(("Note", note) for note in protocol.notes),
    ]


def headlines(score: Score) -> dict[str, float]:
    """The figures that are not by class."""
    figures = {
        "Overall accuracy": score.overall_accuracy,
        "Mean F1": score.mean_f1,
        "Mean IoU": score.mean_iou,
    }
    if score.height_correlation is not None:
        figures["Correlation of height with the sDSM"] = score.height_correlation
    if BUILDING in score.classes and (iou := score.classes[BUILDING].iou) is not None:
        figures["Building IoU"] = iou
    if objects := score.buildings:
        shares = {"precision": objects.precision, "recall": objects.recall, "F1": objects.f1}
        figures |= {f"Building-level {name}": x for name, x in shares.items() if x is not None}
    if score.balanced and score.protocol.dataset == "Urban3D":  # The paper's figures for it.
        figures |= {f"Balanced {name}": value for name, value in score.balanced.items()}
    return figures


def headline_rows(scores: Sequence[Score]) -> list[tuple[str, ...]]:
    """The last score's headlines, with a column for each score."""
    columns = [headlines(score) for score in scores]
    return [(name, *(figure(column.get(name)) for column in columns)) for name in columns[-1]]


def before_and_after(spec: ModelSpec) -> dict[str, Score]:
    """A fine-tuned model's held-out score, after its parent's if there is one."""
    before = spec.training.parent and spec.training.parent.score
    return {"Before": before, "After": spec.scores[0]} if before else {"After": spec.scores[0]}


def progress_line(spec: ModelSpec) -> str:
    """The same on one line."""
    scores = before_and_after(spec)
    parts = [
        f"{when.lower()}, accuracy {score.overall_accuracy:.3f} and mean IoU {score.mean_iou:.3f}"
        for when, score in scores.items()
    ]
    return f"On held-out ground: {'; '.join(parts)}."


CLASS_HEADER = ("Class", "F1", "IoU", "Accuracy, one against the rest")


def class_rows(score: Score) -> list[tuple[str, ...]]:
    return [
        (name, figure(row.f1), figure(row.iou), figure(row.accuracy))
        for name, row in score.classes.items()
    ]


def facts(spec: ModelSpec) -> list[tuple[str, str]]:
    """What a user checks first."""
    training = spec.training
    encoder = f" on {spec.encoder}" if spec.encoder else ""
    parent = training.parent
    return [
        ("Architecture", ARCHITECTURES[spec.architecture] + encoder),
        ("Modality", spec.modality),
        ("Resolution", f"{spec.gsd_m * 100:g} cm; other pixel sizes are resampled"),
        ("Classes", ", ".join(f"{number} {name}" for number, name in enumerate(spec.classes))),
        ("Training city", f"{training.city} ({training.dataset}: {some(training.tiles)})"),
        *(
            [("Parent", f"{parent.name}, of {parent.city} ({parent.sha256[:12]})")]
            if parent
            else []
        ),
        ("Licence", spec.licence.terms),
        ("Data credit", spec.licence.credit or "-"),
        ("SHA-256", spec.sha256),
    ]


def limits(spec: ModelSpec) -> list[str]:
    seen = [each.city for each in (spec.training.parent, spec.training) if each]
    lines = [
        f"It has seen only {' and '.join(seen)}. Other places and seasons will score lower.",
        *(f"Training data: {note}" for note in spec.training.notes),
    ]
    if unlearnt := spec.training.unlearnt_classes:
        lines.append(f"It never predicts {', '.join(unlearnt)}, which its training pixels lack.")
    if spec.reference_colours:
        lines.append("Colour matching is less reliable on a small or uniform scene.")
    if spec.height == "ndsm":
        lines.append(
            "Terrain that is estimated from a lone DSM can be metres off on hills and under very "
            "large roofs. Give a DTM if you have one."
        )
    if spec.window_px:
        lines.append(
            f"An sDSM is relative to its window, so it maps windows of {spec.window_px} px."
        )
    if spec.basis:
        lines.append(
            f"Its {spec.basis.size} support vectors are training pixels. Do not pass it on unless "
            "you may pass on the data."
            if spec.basis.holds_training_pixels
            else f"It is reduced to {spec.basis.size} fitted vectors. None is a training sample."
        )
    return lines


def _front_matter(spec: ModelSpec) -> dict[str, Any]:
    results = [
        {
            "task": {"type": "image-segmentation"},
            "dataset": {
                "name": score.protocol.dataset,
                "type": slug(score.protocol.dataset),
                "split": some(score.protocol.tiles),
            },
            "metrics": [
                {"type": name.lower().replace(" ", "_"), "name": name, "value": round(value, 4)}
                for name, value in headlines(score).items()
            ],
        }
        for score in spec.scores
    ]
    return {
        "library_name": "nds3d_hub",
        "pipeline_tag": "image-segmentation",
        "license": "other",
        "license_name": spec.licence.name,
        "tags": ["remote-sensing", "aerial-imagery", "land-cover", spec.architecture],
        **({"parent": spec.training.parent.name} if spec.training.parent else {}),
        "modality": spec.modality,
        "training_city": spec.training.city,
        "resolution_m": spec.gsd_m,
        **({"model-index": [{"name": spec.name, "results": results}]} if results else {}),
    }


def render_card(spec: ModelSpec) -> str:
    """Markdown with Hugging Face front matter."""
    parts = [
        f"---\n{yaml.safe_dump(_front_matter(spec), sort_keys=False)}---",
        f"# {spec.name}",
        table(("Property", "Value"), facts(spec)),
    ]
    for number, score in enumerate(spec.scores):
        columns = (
            before_and_after(spec) if spec.training.parent and not number else {"Value": score}
        )
        parts += [
            f"## Scores on {plain(score.protocol.dataset)}",
            table(("Figure", *columns), headline_rows(list(columns.values()))),
            table(CLASS_HEADER, class_rows(score)),
            table(("Protocol", "Value"), protocol_rows(score.protocol)),
        ]
    parts += [
        "## Limits",
        "\n".join(f"- {plain(line)}" for line in limits(spec)),
        "## Reproduce",
        "    " + " ".join(spec.training.command.splitlines()),
    ]
    if "train" in spec.training.recipe:
        parts.append(
            "`data` holds a folder for each dataset. The same recipe runs on the official archive. "
            "Scores on an excerpt cannot be set beside published ones as the same test."
        )
    return "\n\n".join(parts) + "\n"

"""Specs and scores in words and rows, for the terminal, the card and the report alike."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from nds3d_hub.classes import BUILDING
from nds3d_hub.spec import ClassScore, ModelSpec, Parent, Pretrained, Protocol, Score, TrainingData

# A class whose IoU or recall is lower than this is as good as missing from a map.
LEARNT = 0.2
# Fewer labelled ones, on less than this share of a test, support no figure on buildings.
MIN_BUILDINGS, MIN_BUILDING_SHARE = 5, 0.01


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
        *([("Inputs", ", ".join(protocol.inputs))] if protocol.inputs else []),
        ("Height", protocol.height),
        ("Colours", "one match over all tiles" if protocol.colours_matched else "not matched"),
        ("Pixels scored", f"{protocol.pixels_scored:,}"),
        ("Pixels without data", f"{protocol.pixels_without_data:,} labelled ones, not scored"),
        *(("Note", note) for note in protocol.notes),
    ]


def _has_stray_buildings(score: Score) -> bool:
    rows = zip(score.classes, score.confusion, strict=True)
    pixels = sum(sum(row) for name, row in rows if name == BUILDING)
    few = score.buildings is not None and score.buildings.true < MIN_BUILDINGS
    return few and pixels < MIN_BUILDING_SHARE * score.protocol.pixels_scored


def supported(score: Score) -> dict[str, ClassScore]:
    """The classes whose figures may be printed."""
    left_out = BUILDING if _has_stray_buildings(score) else None
    return {name: row for name, row in score.classes.items() if name != left_out}


def headlines(score: Score) -> dict[str, float]:
    """The figures that are not by class."""
    building = supported(score).get(BUILDING)
    figures = {
        "Overall accuracy": score.overall_accuracy,
        "Mean F1": score.mean_f1,
        "Mean IoU": score.mean_iou,
        "Correlation of height with the sDSM": score.height_correlation,
        "Building IoU": building.iou if building else None,
    }
    if score.protocol.held_out:
        rows = ((name, row) for name, row in score.classes.items() if name != BUILDING)
        figures |= {f"IoU of {name}": row.iou for name, row in rows}
    if not score.protocol.complete:
        figures |= {f"Recall of {name} pixels": row.recall for name, row in score.classes.items()}
    if (objects := score.buildings) and not _has_stray_buildings(score):
        shares = {"precision": objects.precision, "recall": objects.recall, "F1": objects.f1}
        figures |= {f"Building-level {name}": share for name, share in shares.items()}
    if score.balanced and score.protocol.dataset == "Urban3D":  # The paper's figures for it.
        figures |= {f"Balanced {name}": value for name, value in score.balanced.items()}
    return {name: value for name, value in figures.items() if value is not None}


def headline_rows(scores: Sequence[Score]) -> list[tuple[str, ...]]:
    """The last score's headlines, with a column for each score."""
    columns = [headlines(score) for score in scores]
    rows = [(name, *(figure(column.get(name)) for column in columns)) for name in columns[-1]]
    return rows + (_mapped_areas(scores) if scores[-1].protocol.held_out else [])


def _mapped_areas(scores: Sequence[Score]) -> list[tuple[str, ...]]:
    """Where false pixels cannot be counted, a class that has grown is the sign of them."""
    rows: list[tuple[str, ...]] = []
    for name, row in scores[-1].classes.items():
        if not scores[-1].protocol.complete and row.recall is not None:
            areas_m2 = [score.mapped_m2.get(name, 0) for score in scores]
            cells = [f"{area_m2:,.0f}" for area_m2 in areas_m2]
            if len(scores) > 1 and areas_m2[0]:
                cells[-1] += f" ({areas_m2[-1] / areas_m2[0] - 1:+.1%})"
            rows.append((f"Mapped {name} area, m2", *cells))
    return rows


def before_and_after(spec: ModelSpec) -> dict[str, Score]:
    """A fine-tuned model's held-out score, after its parent's if there is one."""
    parents = spec.provenance.parents if spec.provenance else []
    before = parents[-1].score if parents else None
    return {"Before": before, "After": spec.scores[0]} if before else {"After": spec.scores[0]}


def progress_line(spec: ModelSpec) -> str:
    """Each class's figure in those, on one line."""
    scores = before_and_after(spec)
    columns = [_by_class(score) for score in scores.values()]
    parts = [f"{name} {' to '.join(figure(x.get(name)) for x in columns)}" for name in columns[-1]]
    complete = spec.scores[0].protocol.complete
    what, rest = ("IoU", "") if complete else ("Recall", " For IoU, give --labelled-area.")
    when = " and ".join(scores).lower()
    return f"{what} on the validation blocks, {when}: {', '.join(parts)}.{rest}"


def _by_class(score: Score) -> dict[str, float]:
    """The IoU of each class that the labels hold, or its recall if they are incomplete."""
    complete = score.protocol.complete
    rows = zip(score.classes.items(), score.confusion, strict=True)
    return {name: (x.iou if complete else x.recall) or 0 for (name, x), px in rows if any(px)}


def failed_classes(spec: ModelSpec) -> list[str]:
    """A sentence on each class that a fine-tuning has not learnt."""
    what = "IoU" if spec.scores[0].protocol.complete else "recall"
    return [
        f"It has not learnt {name} as it is labelled: the {what} on the validation blocks is "
        f"{value:.3f}. More labels of it, or more time, may help."
        for name, value in _by_class(spec.scores[0]).items()
        if value < LEARNT
    ]


def _tuning_limits(spec: ModelSpec) -> list[str]:
    if not (spec.provenance and spec.scores and spec.scores[0].protocol.held_out):
        return []
    lines = failed_classes(spec)
    if inputs := spec.scores[0].protocol.inputs:
        lines.append(f"It was tuned on {', '.join(inputs)}. Give it the same inputs.")
    if parents := spec.provenance.parents:
        lines.append(
            f"The limits on the card of {parents[-1].name} still hold, unless the labels mended "
            "them. In other places, that model is the better choice."
        )
    return lines


def class_table(score: Score) -> tuple[tuple[str, ...], list[tuple[str, ...]]]:
    """The header and the rows of the figures by class."""
    rows = supported(score).items()
    if not score.protocol.complete:
        return ("Class", "Recall"), [(name, figure(row.recall)) for name, row in rows]
    return ("Class", "F1", "IoU", "Accuracy, one against the rest"), [
        (name, figure(row.f1), figure(row.iou), figure(row.accuracy)) for name, row in rows
    ]


def parent_name(parent: Parent) -> str:
    return f"{parent.address or parent.name} ({parent.sha256[:12]})"


def source_rows(spec: ModelSpec) -> list[tuple[str, str]]:
    """All that the weights have seen, oldest first."""
    rows = []
    for each in spec.provenance.sources if spec.provenance else ():
        if isinstance(each, Parent):
            rows.append(("Parent", parent_name(each)))
        elif isinstance(each, Pretrained):
            rows.append(("Pretrained encoder", each.name))
        else:
            tiles = f" ({each.dataset}: {few(each.tiles)})" if each.tiles else ""
            rows.append(("Training city", each.city + tiles))
    return list(dict.fromkeys(rows))


def training_cities(spec: ModelSpec) -> list[str]:
    data = spec.provenance.data if spec.provenance else []
    return list(dict.fromkeys(each.city for each in data))


def design_rows(spec: ModelSpec) -> list[tuple[str, str]]:
    """What a model is, takes and gives."""
    architecture = (spec.provenance and spec.provenance.description) or spec.architecture
    pixels = spec.gsd_m and f"{spec.gsd_m * 100:g} cm; other pixel sizes are resampled"
    return [
        ("Architecture", architecture + (f", on {spec.encoder}" if spec.encoder else "")),
        ("Modality", spec.modality),
        ("Resolution", pixels or "That of the files"),
        ("Classes", ", ".join(f"{number} {name}" for number, name in enumerate(spec.classes))),
        *([("Also gives", ", ".join(spec.heads).replace("_", " "))] if spec.heads else []),
    ]


def facts(spec: ModelSpec) -> list[tuple[str, str]]:
    """What a user checks first."""
    return [
        *design_rows(spec),
        *source_rows(spec),
        *(("Licence", line) for line in spec.licence.terms.splitlines()),
        *(("Credit", line) for line in spec.licence.credit.splitlines()),
        ("SHA-256", spec.sha256 or "The weights are not saved"),
    ]


def limits(spec: ModelSpec, data: Sequence[TrainingData] | None = None) -> list[str]:
    """Where a model is weak, with the notes on these training data, or by default on all."""
    lines = []
    if saved := spec.provenance:
        cities = training_cities(spec)
        seen = "; ".join(cities)
        if len(cities) > 3:
            seen = "the places of its training data"
        data = saved.data if data is None else data
        lines += [
            f"It has seen only {seen}. Other places and seasons will score lower.",
            *saved.notes,
            *_tuning_limits(spec),
            *dict.fromkeys(f"Training data of {x.city}: {note}" for x in data for note in x.notes),
        ]
    if unlearnt := spec.unlearnt_classes:
        lines.append(f"It never predicts {', '.join(unlearnt)}, which its training pixels lack.")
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


def commands(spec: ModelSpec) -> list[str]:
    """Those that repeat the weights in turn, after any that are shipped or on the Hub."""
    if not (saved := spec.provenance) or not saved.command:
        return []
    chain = [saved.command]
    for parent in reversed(saved.parents):
        if parent.address or not parent.command:
            break
        chain.insert(0, parent.command)
    return chain


def few(names: Sequence[str]) -> str:
    """Names for a narrow column."""
    return ", ".join(names) if len(names) <= 4 else f"{len(names):,} tiles"

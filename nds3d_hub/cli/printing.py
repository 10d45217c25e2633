"""Results on stdout, as tables or as JSON."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from nds3d_hub import formatting
from nds3d_hub.spec import ModelSpec, Record, Score

if TYPE_CHECKING:
    from nds3d_hub.workflows.predict import Prediction


def show_json(value: Any) -> None:
    print(json.dumps(value, indent=2, default=_plain))


def _plain(value: object) -> object:
    return value.model_dump(mode="json") if isinstance(value, Record) else str(value)


def show_written(path: object, as_json: bool) -> None:
    if as_json:
        show_json({"files": {"out": path}})
    else:
        print(f"Wrote {path}")


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Cells are text, never markup. The first column is never cut, so that names can be copied."""
    columns = [
        Column(Text(title), no_wrap=not i, overflow="fold") for i, title in enumerate(header)
    ]
    table = Table(*columns, box=None, show_header=any(header), pad_edge=False)
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    console = Console()
    if not console.is_terminal:
        console.width = 120
    console.print(table)
    console.print()


def show_score(score: Score) -> None:
    show_table(("Protocol", score.protocol.dataset), formatting.protocol_rows(score.protocol))
    show_table(*formatting.class_table(score))
    show_table(("Metric", "Value"), formatting.headline_rows([score]))


def show_finetuning(spec: ModelSpec) -> None:
    scores = formatting.before_and_after(spec)
    notes = spec.scores[0].protocol.notes
    show_table(
        ("Metric, on the validation blocks", *scores),
        formatting.headline_rows(list(scores.values())),
    )
    terms = "Terms", f"{spec.licence.name}. LICENSE has each source's."
    show_table(("Model", spec.name), [terms, *(("Note", note) for note in notes)])


def accuracies(spec: ModelSpec) -> str:
    """The first score on each dataset."""
    first = {score.protocol.dataset: score for score in reversed(spec.scores)}
    return ", ".join(
        f"{name} {formatting.figure(first[name].overall_accuracy)}"
        for name in dict.fromkeys(score.protocol.dataset for score in spec.scores)
    )


def show_spec(spec: ModelSpec) -> None:
    limits = [("Limit", line) for line in formatting.limits(spec)]
    show_table(
        ("Model", spec.name),
        [*formatting.facts(spec), *limits, ("Reproduce", "\n".join(formatting.commands(spec)))],
    )
    for score in spec.scores:
        show_score(score)


def show_prediction(prediction: "Prediction", as_json: bool) -> None:
    if as_json:
        show_json(asdict(prediction))
        return
    show_table(("Model", prediction.model), prediction.reading)
    total = sum(prediction.area_m2.values()) or 1
    show_table(
        ("Class", "Area (m2)", "Share"),
        [
            (
                name + " (guessed)" * (name in prediction.guessed),
                f"{area:,.0f}",
                f"{area / total:.1%}",
            )
            for name, area in prediction.area_m2.items()
        ],
    )
    if prediction.buildings is not None:
        print(f"Found {prediction.buildings:,} buildings")
    for path in prediction.files.values():
        print(f"Wrote {path}")

"""Scores as a card shows them: a row for each, and a line on how each test was scored."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from nds3d_hub import formatting
from nds3d_hub.formatting import few, figure, headlines, plain, table
from nds3d_hub.spec import ModelSpec, Protocol, Score

_COLUMNS = {
    "Overall accuracy": "Accuracy",
    "Mean F1": "Mean F1",
    "Mean IoU": "Mean IoU",
    "Building IoU": "Building IoU",
    "Building-level F1": "Polygon F1",
}
_RECALL = {"Recall of building pixels": "Building recall"}


class Test(NamedTuple):
    """The scores on the same tiles under the same rules. They differ in their inputs."""

    name: str
    scores: list[Score]


def _name(protocol: Protocol) -> str:
    """The dataset, and the place if all its tiles are named after one."""
    places = ", ".join({tile.partition("/")[0] for tile in protocol.tiles})
    return protocol.dataset + f", {places}" * bool(re.fullmatch(r"[a-z-]+", places))


def tests_of(spec: ModelSpec) -> list[Test]:
    """In the order of their first scores. No two have one name."""
    tests: list[Test] = []
    for score in spec.scores:
        for test in tests:
            first = test.scores[0].protocol
            if first.same_as(score.protocol.model_copy(update={"inputs": first.inputs})):
                test.scores.append(score)
                break
        else:
            name = _name(score.protocol)
            earlier = sum(_name(test.scores[0].protocol) == name for test in tests)
            tests.append(Test(f"{name} ({earlier + 1})" if earlier else name, [score]))
    return tests


def _table(spec: ModelSpec, named: Sequence[tuple[str, Score]]) -> list[str]:
    columns = _COLUMNS | ({} if all(score.protocol.complete for _, score in named) else _RECALL)
    rows = [
        (
            name,
            *[", ".join(score.protocol.inputs) or "all"] * spec.optional,
            *(figure(headlines(score).get(column)) for column in columns),
        )
        for name, score in named
    ]
    return [table(("Test", *["Inputs"] * spec.optional, *columns.values()), rows)] if rows else []


def main_scores(spec: ModelSpec) -> list[str]:
    """A fine-tuning's before and after, and then the first score of each test."""
    named, parts = [(test.name, test.scores[0]) for test in tests_of(spec)], []
    if named and spec.scores[0].protocol.held_out:
        columns = formatting.before_and_after(spec)
        header = (f"{named.pop(0)[0]}, on the validation blocks", *columns)
        parts.append(table(header, formatting.headline_rows(list(columns.values()))))
    return parts + _table(spec, named)


def other_scores(spec: ModelSpec) -> list[str]:
    """The same tests from other inputs."""
    return _table(spec, [(test.name, x) for test in tests_of(spec) for x in test.scores[1:]])


def protocol_line(test: Test) -> str:
    """The protocol of a test's first score, and its figures by class."""
    score = test.scores[0]
    protocol = score.protocol
    kind = "iou" if protocol.complete else "recall"
    values = {name: getattr(row, kind) for name, row in formatting.supported(score).items()}
    known = {name: value for name, value in values.items() if value is not None}
    sentences = [f"Scored at {protocol.label_gsd_m * 100:.4g} cm ({few(protocol.tiles)})."]
    if protocol.erosion != "none":
        sentences.append(f"Erosion: {protocol.erosion}.")
    if protocol.height != "none":
        sentences.append(f"Height: {protocol.height}.")
    sentences += protocol.notes
    by_class = ", ".join(f"{name} {value:.2f}" for name, value in known.items())
    sentences.append(f"{'IoU' if protocol.complete else 'Recall'}: {by_class}.")
    if protocol.complete and (apart := [name for name in known if name not in protocol.averaged]):
        sentences.append(f"The means leave out {', '.join(apart)}.")
    if score.height_correlation is not None:
        sentences.append(f"Correlation of height with the sDSM: {score.height_correlation:.3f}.")
    return f"- **{plain(test.name)}**: {plain(' '.join(sentences))}"

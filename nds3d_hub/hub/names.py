"""The user's own names in a spec, which pass on with it."""

import re
import shlex
from typing import Any

from nds3d_hub.formatting import plain
from nds3d_hub.spec import ModelSpec, Protocol, TrainingData

WITHHELD = "withheld"
_FILE_NAME = re.compile(r".+\.[A-Za-z]\w*( and \d+ more)?")


def names_held(spec: ModelSpec) -> list[str]:
    """The model's name, and those of the cities, datasets and files that its provenance has."""
    names = [spec.name]
    if saved := spec.provenance:
        scores = [*saved.scores, *filter(None, (each.score for each in saved.parents))]
        places: list[TrainingData | Protocol] = [*saved.data, *(score.protocol for score in scores)]
        own_parents = [each for each in saved.parents if not each.address]
        words = [tile for each in places for tile in each.tiles]
        for command in (saved.command, *(each.command for each in own_parents)):
            words += shlex.split(command)
        names += [each.city for each in saved.data] + [each.dataset for each in places]
        names += [each.name for each in own_parents] + list(filter(_FILE_NAME.fullmatch, words))
    return list(dict.fromkeys(filter(None, names)))


def without_unshown(spec: ModelSpec, card: str) -> ModelSpec:
    """The spec less each name that its card does not show, and so nobody has reviewed."""
    unshown = [name for name in names_held(spec) if name not in card and plain(name) not in card]
    if not unshown:
        return spec
    pattern = re.compile("|".join(map(re.escape, sorted(unshown, key=len, reverse=True))))

    def cleaned(value: Any) -> Any:
        if isinstance(value, dict):
            kept = ("sha256", "kind", "grounds", "averaged")
            return {key: item if key in kept else cleaned(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return list(map(cleaned, value))
        return pattern.sub(WITHHELD, value) if isinstance(value, str) else value

    return spec.changed(**cleaned(spec.model_dump(include={"name", "provenance"})))

"""A model card: rendered from a spec, and then the user's to edit."""

import re
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from nds3d_hub import formatting
from nds3d_hub.errors import CheckpointError
from nds3d_hub.formatting import headlines, plain, slug, table
from nds3d_hub.spec import ModelSpec, Pretrained, Score

if TYPE_CHECKING:
    from huggingface_hub import EvalResult

LICENCE_FILE = "LICENSE"
# Those of the Hub's identifiers that data are published under. Any other licence is "other".
_HUB_LICENCES = re.compile(
    r"etalab-2\.0|odbl|odc-by|pddl|mit|apache-2\.0|cc0-1\.0|cc-by(-nc)?(-sa|-nd)?-4\.0"
)


def is_hub_licence(spec: ModelSpec) -> bool:
    return bool(_HUB_LICENCES.fullmatch(spec.licence.name))


def _results(score: Score) -> "list[EvalResult]":
    from huggingface_hub import EvalResult

    protocol = score.protocol
    return [
        EvalResult(
            task_type="image-segmentation",
            dataset_type=slug(protocol.dataset),
            dataset_name=protocol.dataset,
            dataset_config=", ".join(protocol.inputs) or None,
            dataset_split=formatting.some(protocol.tiles),
            metric_type=name.lower().replace(" ", "_"),
            metric_name=name,
            metric_value=round(float(value), 4),
        )
        for name, value in headlines(score).items()
    ]


def _base_models(spec: ModelSpec) -> list[str]:
    """The last parent, or else the encoders. The Hub wants ``owner/name``, or a bare name."""
    assert spec.provenance is not None
    if parents := spec.provenance.parents:
        return [(parents[-1].address or parents[-1].name).removeprefix("hf://").split("@")[0]]
    return [each.name for each in spec.provenance.sources if isinstance(each, Pretrained)]


def _front_matter(spec: ModelSpec) -> str:
    from huggingface_hub import ModelCardData

    name, bases = spec.licence.name, _base_models(spec)
    other = not is_hub_licence(spec)
    return ModelCardData(
        library_name="nds3d_hub",
        pipeline_tag="image-segmentation",
        license="other" if other else name,
        license_name=re.sub(r"[^a-z0-9.]+", "-", name.lower()) or "other" if other else None,
        license_link=LICENCE_FILE if other else None,
        base_model=bases[0] if len(bases) == 1 else bases or None,
        tags=["remote-sensing", "aerial-imagery", "land-cover", spec.architecture],
        model_name=spec.name,
        eval_results=[result for score in spec.scores for result in _results(score)] or None,
        modality=spec.modality,
        training_city="; ".join(formatting.training_cities(spec)),
        resolution_m=spec.gsd_m,
    ).to_yaml()


def _title(score: Score) -> str:
    inputs = score.protocol.inputs
    return plain(score.protocol.dataset) + (f", from {plain(', '.join(inputs))}" if inputs else "")


def _score_parts(spec: ModelSpec, number: int) -> list[str]:
    """A score's heading and tables."""
    score = spec.scores[number]
    tuned = score.protocol.held_out and not number
    columns = formatting.before_and_after(spec) if tuned else {"Value": score}
    return [
        f"## Scores on {_title(score)}",
        table(("Metric", *columns), formatting.headline_rows(list(columns.values()))),
        table(*formatting.class_table(score)),
        table(("Protocol", "Value"), formatting.protocol_rows(score.protocol)),
    ]


def _summary(spec: ModelSpec) -> str:
    """One row for each mix of inputs that was scored."""
    shown = ("Overall accuracy", "Building IoU", "Building-level F1")
    rows = [
        (
            score.protocol.dataset,
            formatting.few(score.protocol.tiles),
            ", ".join(score.protocol.inputs) or "all",
            *(formatting.figure(headlines(score).get(name)) for name in shown),
        )
        for score in spec.scores
    ]
    return table(("Test", "Tiles", "Inputs", *shown), rows)


def render_card(spec: ModelSpec) -> str:
    """Markdown with Hugging Face front matter, for saved weights."""
    parts = [
        f"---\n{_front_matter(spec)}\n---",
        f"# {spec.name}",
        table(("Property", "Value"), formatting.facts(spec)),
        *([_summary(spec)] if spec.optional and len(spec.scores) > 1 else []),
        "## Limits",
        "\n".join(f"- {plain(line)}" for line in formatting.limits(spec)),
    ]
    if commands := formatting.commands(spec):
        parts += ["## Reproduce", "\n".join("    " + " ".join(x.splitlines()) for x in commands)]
    if spec.provenance and "train" in spec.provenance.recipe:
        parts.append(
            "`data` holds a folder for each dataset. Scores on an excerpt cannot be set beside "
            "published ones as the same test."
        )
    parts += [part for number in range(len(spec.scores)) for part in _score_parts(spec, number)]
    return "\n\n".join(parts) + "\n"


def with_score(card: str, old: ModelSpec, new: ModelSpec, number: int) -> str:
    """A card that its user may have edited, with the tables of one score renewed or added."""
    import yaml
    from huggingface_hub import ModelCard

    try:
        page = ModelCard(card)
    except (ValueError, KeyError, TypeError, yaml.YAMLError) as error:
        raise CheckpointError(f"The front matter of the card is damaged: {error}") from error
    stale = _results(old.scores[number]) if number < len(old.scores) else []
    data: Any = page.data
    kept = [each for each in data.eval_results or () if each not in stale]
    data.eval_results = kept + _results(new.scores[number])
    data.model_name = data.model_name or new.name

    text = page.text.replace(_summary(old), _summary(new))
    heading, *tables = _score_parts(new, number)
    sections = re.split(r"(?m)^(?=## )", text)
    places = []
    if stale:
        # Several scores may have one heading. The tables under it say which is which.
        old_heading, *old_tables = _score_parts(old, number)
        places = [n for n, each in enumerate(sections) if each.startswith(old_heading + "\n")]
        places.sort(key=lambda n: -sum(each in sections[n] for each in old_tables))
    if places:
        prose = re.split(r"(?m)(?:^\|.*\n?)+", sections[places[0]])
        pairs = zip_longest(prose, (f"{each}\n" for each in tables), fillvalue="\n")
        sections[places[0]] = "".join(words + cells for words, cells in pairs).rstrip() + "\n\n"
    else:
        sections.append("\n" + "\n\n".join([heading, *tables]) + "\n")
    return f"---\n{page.data.to_yaml()}\n---\n{''.join(sections).rstrip()}\n"

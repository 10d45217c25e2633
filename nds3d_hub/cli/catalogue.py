"""The commands that show what is shipped."""

from typing import Annotated

from typer import Option

from nds3d_hub.cli import options as o
from nds3d_hub.cli.printing import accuracies, show_json, show_spec, show_table
from nds3d_hub.hub.card import render_card
from nds3d_hub.hub.catalogue import DEFAULT_MODEL, list_models, read_spec
from nds3d_hub.recipe import list_recipes


def list_(
    recipes: Annotated[bool, Option("--recipes", help="List the recipes instead.")] = False,
    json: o.Json = False,
) -> None:
    """List the pretrained models, and what each needs."""
    if recipes and json:
        show_json(list_recipes())
    elif recipes:
        print("\n".join(list_recipes()))
    elif json:
        show_json([read_spec(name).model_dump(mode="json") for name in list_models()])
    else:
        print(f"Use {DEFAULT_MODEL}, which is the default. The others are baselines.\n")
        names = sorted(list_models(), key=lambda name: name != DEFAULT_MODEL)
        show_table(
            ("Model", "Needs", "Overall accuracy", "Licence"),
            [
                (spec.name, spec.modality, accuracies(spec), spec.licence.name)
                for spec in map(read_spec, names)
            ],
        )


def info(
    model: o.Model,
    card: Annotated[bool, Option("--card", help="Print its card, in Markdown.")] = False,
    json: o.Json = False,
) -> None:
    """Show a model's inputs, classes, scores and limits."""
    spec = read_spec(model)
    if json:
        show_json(spec.model_dump(mode="json"))
    elif card:
        print(render_card(spec), end="")
    else:
        show_spec(spec)

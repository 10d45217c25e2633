"""What a fine-tuned model takes, gives and inherits, settled before it is trained."""

import copy
import logging

import numpy as np

from nds3d_hub.classes import Colour, counterparts, unnamed
from nds3d_hub.datasets import City, SceneDataset
from nds3d_hub.datasets.scenes import View
from nds3d_hub.errors import MissingInputError
from nds3d_hub.geo.bands import RGB
from nds3d_hub.geo.colour import MAX_GAIN, ColourMatch
from nds3d_hub.hub.card import slug
from nds3d_hub.models import HubModel
from nds3d_hub.spec import Inputs, Licence, ModelSpec
from nds3d_hub.training.adapt import adapt_first_layer, band_mixture

logger = logging.getLogger(__name__)

# A darker image is brightened to this 98th percentile, which the augmentation expects.
WHITE = 180
_SHORT_NAMES = {("nir", "red", "green"): "irrg", RGB: "rgb", (*RGB, "nir"): "rgbir"}


def child_inputs(parent: ModelSpec, dataset: SceneDataset) -> Inputs:
    """The parent's inputs, but the dataset's bands if it lacks one of the parent's."""
    held, bands = dataset.held, parent.bands
    if isinstance(dataset, City) and held.height and not parent.height and parent.window_px is None:
        logger.warning("%s takes no height. One that does will map better.", parent.name)
    if not set(bands) <= set(held.bands):
        known = tuple(name for name in (*RGB, "nir") if name in held.bands)
        if not held.bands:
            raise MissingInputError("The model needs an image.", height=True)
        bands = known or held.bands
    return Inputs(bands=bands, height=parent.height, gsd_m=parent.gsd_m, terrain=parent.terrain)


def own_reference(view: View) -> tuple[tuple[float, float], ...]:
    """The reference colours of a model that is tuned on these scenes."""
    own = np.array(view.scenes.colours)
    exposure = np.clip(WHITE / max(own[:, 1].mean(), 1), 1, MAX_GAIN)
    return tuple((low, high) for low, high in (own * exposure).round(3).tolist())


def with_inputs(parent: HubModel, inputs: Inputs) -> HubModel:
    """A copy of a network that takes ``inputs``, and sees in them about what the parent saw."""
    model, spec = copy.deepcopy(parent).cpu().float().requires_grad_(True), parent.spec
    model.spec = spec.model_copy(update=dict(inputs))
    if not inputs.bands:
        return model
    mixture = band_mixture(spec.bands, inputs.bands)
    match = ColourMatch((1.0,) * len(mixture), (0.0,) * len(mixture))
    if spec.reference_colours and inputs.reference_colours:
        seen = mixture.numpy() @ np.array(inputs.reference_colours)
        match = ColourMatch.between(seen.tolist(), spec.reference_colours)
    adapt_first_layer(model, mixture, match)
    return model


def child_classes(
    parent: ModelSpec, dataset: SceneDataset
) -> tuple[tuple[str, ...], tuple[Colour, ...], list[int]]:
    """The classes, their colours, and the number among them of each of the dataset's.

    Where the labels have none but the parent's classes, the map keeps the parent's values.
    """
    matches = counterparts(dataset.classes, parent.classes)
    numbers = [number for number in matches if number is not None]
    numbered = dataset.classes[0] == unnamed(0)
    learnt = len(parent.classes) - len(parent.training.unlearnt_classes)
    if len(numbers) == len(matches) and (numbered or len(numbers) >= learnt - 1):
        return parent.classes, parent.class_colours, numbers
    return dataset.classes, dataset.class_colours, list(range(len(matches)))


def shares_a_class(spec: ModelSpec, dataset: SceneDataset) -> bool:
    return set(counterparts(dataset.classes, spec.classes)) != {None}


def child_name(architecture: str, city: str, inputs: Inputs) -> str:
    bands = _SHORT_NAMES.get(inputs.bands, "image") if inputs.bands else None
    return "-".join(filter(None, [architecture, slug(city), inputs.height, bands]))


def inherited(parent: Licence, data: Licence) -> Licence:
    """The terms of weights that have seen both."""
    if data.terms in parent.terms:
        return parent
    same_name = data == City.licence or data.name in parent.name
    return Licence(
        name=parent.name if same_name else f"{parent.name}-and-{data.name}",
        terms=f"{parent.terms} For the fine-tuning data: {data.terms}",
        credit=f"{parent.credit} {data.credit}".strip(),
    )

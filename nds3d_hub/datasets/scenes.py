"""What every dataset is: scenes with labels."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from matplotlib.figure import Figure
from torch import Tensor
from torchgeo.datasets import NonGeoDataset

from nds3d_hub.classes import Colour
from nds3d_hub.drawing import draw_panels
from nds3d_hub.imagery.colour import ColourMatch, percentiles
from nds3d_hub.labels.instances import Instances
from nds3d_hub.progress import progress
from nds3d_hub.raster.blocks import Blocks
from nds3d_hub.raster.grid import Box, Floats
from nds3d_hub.scene.channels import BLOCK_PX
from nds3d_hub.scene.scene import Scene
from nds3d_hub.spec import NO_DATA, Inputs, Licence

Sample = dict[str, Tensor]

# The colours of a dataset with more tiles are pooled over this many, evenly spread.
MAX_POOLED_TILES = 256


class Scenes:
    """Scenes that are opened on first use, and share one colour match.

    Args:
        options: The arguments of each scene.
        only: The bands, and ``height``, that a model with optional inputs is given.
    """

    def __init__(
        self,
        options: Sequence[dict[str, Any]],
        like: Inputs,
        match: bool,
        only: Collection[str] | None = None,
    ) -> None:
        self._options, self._like, self.only = options, like, only
        self._opened: dict[int, Scene] = {}
        self.colour_match: ColourMatch | None = None
        if match and like.reference_colours:
            self.match(like.reference_colours)

    @cached_property
    def colours(self) -> tuple[tuple[float, float], ...]:
        """Each band's 2nd and 98th percentile, before any match."""
        numbers = np.linspace(0, len(self) - 1, min(len(self), MAX_POOLED_TILES)).astype(int)
        return percentiles(self[n].histogram for n in progress(numbers.tolist(), "Opening tiles"))

    def match(self, reference: Sequence[tuple[float, float]]) -> None:
        self.colour_match = ColourMatch.between(self.colours, reference)

    def __len__(self) -> int:
        return len(self._options)

    def __getitem__(self, index: int) -> Scene:
        index = range(len(self))[index]
        if index not in self._opened:
            self._opened[index] = Scene(
                **self._options[index], like=self._like, match_colours=False, only=self.only
            )
        self._opened[index].colour_match = self.colour_match
        return self._opened[index]

    def __iter__(self) -> Iterator[Scene]:
        return (self[index] for index in range(len(self)))


@dataclass(frozen=True)
class View:
    """A dataset's tiles, read for one kind of input.

    Attributes:
        eroded: Whether the labels are eroded already.
        notes: What a reader of scores should know about these files.
        buildings: Gives a tile's separate buildings, if the labels tell them apart.
    """

    scenes: Scenes
    eroded: bool
    notes: tuple[str, ...]
    buildings: Callable[[int], Instances | None]
    _numbers: dict[int, tuple[Instances | None, Blocks]] = field(default_factory=dict, init=False)

    def read(self, index: int, box: Box | None = None, instances: bool = True) -> Sample:
        """A window of a tile: ``image``, ``mask`` and, where there are any, ``instances``."""
        scene = self.scenes[index]
        patch = scene.read(box)
        mask = np.where(patch.valid, scene.read_labels(box), NO_DATA)
        sample = {"image": torch.from_numpy(patch.image), "mask": torch.from_numpy(mask).long()}
        if instances and (numbers := self._instances(index, box)) is not None:
            sample["instances"] = torch.from_numpy(np.nan_to_num(numbers[0])).long()
        return sample

    def _instances(self, index: int, box: Box | None) -> Floats | None:
        grid = self.scenes[index].grid
        if index not in self._numbers:
            self._numbers[index] = self.buildings(index), Blocks(grid.box, BLOCK_PX, 1)
        buildings, blocks = self._numbers[index]
        if buildings is None:
            return None
        return blocks.read(
            box or grid.box,
            lambda block: buildings.read(grid.cut(block), True),
            self.scenes[index].cache,
        )


class ScoringRules(NamedTuple):
    """A benchmark's own way to score.

    Attributes:
        left_out: Pixels that are labelled or mapped as one of these are not scored.
        as_other: These count as the class "other", which is scored but not averaged.
        absent_is_zero: Whether a class that is neither labelled nor mapped enters the means as 0.
    """

    note: str
    left_out: tuple[str, ...] = ()
    as_other: tuple[str, ...] = ()
    absent_is_zero: bool = False


class SceneDataset(NonGeoDataset):
    """Labelled tiles with height.

    A sample has ``image`` (float32, C x H x W: the bands from 0 to 255, then the height in
    metres) and ``mask`` (int64, H x W, 255 for not labelled or no data).
    """

    name: str
    classes: tuple[str, ...]
    class_colours: tuple[Colour, ...]
    averaged_classes: tuple[str, ...]
    licence: Licence
    erosion_px = 0
    protocol: ScoringRules | None = None
    instances = False
    tiles: tuple[str, ...]
    inputs: Inputs
    match_colours: bool
    transforms: Callable[[Sample], Sample] | None

    @property
    def city(self) -> str:
        return self.name

    @property
    def held(self) -> Inputs:
        """The bands and the height that there are to learn from."""
        return self.inputs

    @property
    def grounds(self) -> tuple[str, ...]:
        """For each tile, a short digest by which it is known again under any name."""
        raise NotImplementedError

    def landmarks(self, index: int) -> tuple[str, ...]:
        """Digests that a tile shares with any crop of it, where it may be cropped."""
        return ()

    def digests(self, index: int) -> Iterator[str]:
        """Any of these among a model's sources means that it has seen a part of the tile."""
        yield self.grounds[index]
        yield from self.landmarks(index)

    @property
    def files(self) -> list[Path]:
        """The local files that it reads, which no output may replace."""
        raise NotImplementedError

    @property
    def complete(self) -> bool:
        """Whether the labels are known to show where a class is not."""
        return True

    @property
    def marks_only_buildings(self) -> bool:
        """Whether nobody has vouched for the background: it is inferred, or a mask's 0."""
        return False

    def as_drawn(self) -> Self:
        """The dataset without any labels that were inferred."""
        return self

    def reading_of(self, view: View) -> tuple[tuple[str, str], ...]:
        """How a user's files were understood, as rows of a subject and words."""
        return ()

    def buildings(self, index: int) -> Instances | None:
        """A tile's separate buildings, where the labels are polygons or instances."""
        return None

    def view(
        self,
        inputs: Inputs,
        match_colours: bool,
        eroded: bool | None = None,
        only: Collection[str] | None = None,
    ) -> View:
        """The same tiles as other inputs.

        Args:
            eroded: True prefers eroded label files, None prefers full ones, False needs full ones.
            only: Of optional inputs, give only these bands, and ``height``.
        """
        raise NotImplementedError

    @cached_property
    def own_view(self) -> View:
        return self.view(self.inputs, self.match_colours)

    @property
    def scenes(self) -> Scenes:
        """The tiles, for reading windows."""
        return self.own_view.scenes

    def read(self, index: int, box: Box | None = None) -> Sample:
        """A window of a tile, before ``transforms``."""
        return self.own_view.read(index, box, self.instances)

    def __len__(self) -> int:
        return len(self.tiles)

    def __getitem__(self, index: int) -> Sample:
        sample = self.read(index)
        return self.transforms(sample) if self.transforms else sample

    def plot(self, sample: Sample, show_titles: bool = True, suptitle: str | None = None) -> Figure:
        """Draw a sample's image, height, labels and, if it has one, ``prediction``."""
        maps = {
            title: sample[key].detach().cpu().numpy().squeeze()
            for title, key in {"Labels": "mask", "Prediction": "prediction"}.items()
            if key in sample
        }
        image = sample["image"].detach().float().cpu().numpy()
        return draw_panels(
            image, self.inputs.bands, maps, self.classes, self.class_colours, show_titles, suptitle
        )

"""From a user's labels, of whatever kind, to classes and a layer of their numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from nds3d_hub.classes import BACKGROUND, BUILDING, meaning, number_of
from nds3d_hub.errors import InputError
from nds3d_hub.labels.clouds import CloudLabels
from nds3d_hub.labels.coverage import Coverage, measure_coverage
from nds3d_hub.labels.instances import InstanceRaster, Instances
from nds3d_hub.labels.names import Legend
from nds3d_hub.labels.polygons import Bounded, Drawn, PolygonLabels, open_area, open_polygons
from nds3d_hub.labels.rasters import read_legend
from nds3d_hub.raster.layer import LabelSource, Layer
from nds3d_hub.raster.locations import is_path
from nds3d_hub.scene.scene import Scene
from nds3d_hub.spec import NO_DATA
from nds3d_hub.vector.files import polygon_layers


@dataclass(frozen=True)
class UserLabels:
    """The labels of one or more scenes.

    Attributes:
        layers: For each scene, its class numbers.
        buildings: For each scene, its separate buildings, if the labels tell them apart.
        how: How they were read, without any folder's name.
        area: In words, where they are complete, if the user has said so.
        only_buildings: Whether they mark buildings, and say nothing of the other ground.
        is_mask: Whether their background is only a mask's 0, which may hide unmarked buildings.
        may_lack_buildings: Whether they are a cloud's, whose survey has no class for those.
    """

    scenes: Sequence[Scene]
    classes: tuple[str, ...]
    layers: Sequence[LabelSource]
    buildings: Sequence[Instances | None]
    how: str
    area: str | None = None
    only_buildings: bool = False
    is_mask: bool = False
    may_lack_buildings: bool = False

    def __post_init__(self) -> None:
        # A user's corrections may all be of one class. A parent then teaches the others.
        if len(self.classes) < (1 if isinstance(self.layers[0], PolygonLabels) else 2):
            raise InputError(
                f"{self.layers[0].name} has only the class {', '.join(self.classes) or 'nodata'}. "
                "Label a second one, or say with labelled_area where the rest is background. "
                "For a point cloud, --point-classes names a provider's own numbers."
            )

    @cached_property
    def coverage(self) -> Coverage:
        labelled = list(zip(self.scenes, self.layers, strict=True))
        return measure_coverage(labelled, len(self.classes))

    @property
    def complete(self) -> bool:
        """Whether they show where a class is not, so that false pixels can be counted."""
        partial = self.only_buildings or self.may_lack_buildings
        return self.area is not None or (not partial and self.coverage.gapless)

    @property
    def reading(self) -> tuple[tuple[str, str], ...]:
        areas_m2 = self.coverage.class_m2
        shares = ", ".join(
            f"{name} {100 * area_m2 / areas_m2.sum():.3g} %"
            for name, area_m2 in zip(self.classes, areas_m2, strict=True)
            if area_m2
        )
        where = self.area or ("where there are labels" if self.complete else "not known")
        if self.is_mask and not self.area:
            where = "not known; every 0 is read as background"
        return (
            ("Labels", self.how),
            (
                "Classes",
                f"{shares}, of {areas_m2.sum():,.0f} m2" if shares else "none on the image",
            ),
            ("Complete", where),
        )

    def within(self, areas: Sequence[PolygonLabels], source: Any, fills: bool) -> "UserLabels":
        """With ``fills``, what they leave open in each scene's area is background."""
        fills = fills and BACKGROUND in self.classes
        rest = self.classes.index(BACKGROUND) if fills else np.nan
        where = f"within {Path(source).name}" if is_path(source) else "within labelled_area"
        return replace(
            self,
            layers=[Bounded(*pair, rest) for pair in zip(self.layers, areas, strict=True)],
            area="on the whole image" if where.lower() == "within all" else where,
            only_buildings=False,
            is_mask=False,
        )


def from_rasters(scenes: Sequence[Scene], legend: Legend, labelled_area: Any) -> UserLabels:
    """The label rasters among the scenes' own sources."""
    rasters = [scene.sources.label_files for scene in scenes]
    read = read_legend([file for files in rasters for file in files], legend)
    layers = [Layer(files, read.decode, 1) for files in rasters]
    labels = UserLabels(
        scenes,
        read.classes,
        layers,
        [InstanceRaster(files) if read.has_instances else None for files in rasters],
        f"{layers[0].short_name}: {read.how}",
        only_buildings=not read.has_background,
        is_mask=read.is_mask and read.has_background,
    )
    if labelled_area is None:
        return labels
    if len(scenes) > 1 and str(labelled_area).lower() != "all":
        raise InputError(
            "These files have no place on the ground, so labelled_area is all, or left out."
        )
    areas = [open_area(labelled_area, scene.lead) for scene in scenes]
    return labels.within(areas, labelled_area, fills=not read.has_background)


def from_cloud(scene: Scene, source: Any, labelled_area: Any) -> UserLabels:
    """The classes of a survey's top points."""
    cloud = CloudLabels(source, scene.sources)
    lacking = BUILDING not in cloud.classes
    how = f"the top points of {cloud.short_name} (--point-classes)"
    labels = UserLabels([scene], cloud.classes, [cloud], [None], how, may_lack_buildings=lacking)
    if labelled_area is None:
        return labels
    return labels.within([open_area(labelled_area, scene.lead)], labelled_area, fills=False)


def from_polygons(
    scene: Scene,
    sources: Sequence[Any],
    legend: Legend,
    labelled_area: Any,
    layers: list[str],
    column: str | None,
) -> UserLabels:
    """Files of polygons, or GeoDataFrames. The first file may hold the labelled area too."""
    if labelled_area is None and is_path(sources[0]) and all(polygon_layers(sources[0])):
        labelled_area = sources[0]
    area = None if labelled_area is None else open_area(labelled_area, scene.lead)
    drawn = open_polygons(sources, scene.lead, layers, column, legend)
    classes, names = _ordered(drawn, [name for name in legend.values() if name])
    only_buildings = [meaning(name) for name in classes] == [BUILDING]
    if only_buildings or (area and _leaves_room(drawn, area)):
        classes = tuple(dict.fromkeys((BACKGROUND, *classes)))
    numbers = np.array([classes.index(name) if name else NO_DATA for name in names])
    polygons = PolygonLabels(drawn.shapes, numbers, scene.source_grid, drawn.name)
    building = number_of(BUILDING, classes)
    buildings = None if building is None else polygons.numbered(building)
    labels = UserLabels([scene], classes, [polygons], [buildings], drawn.how, None, only_buildings)
    return labels.within([area], labelled_area, fills=True) if area else labels


def _ordered(drawn: Drawn, given: list[str]) -> tuple[tuple[str, ...], list[str | None]]:
    """The classes, first background and then as given, and the class of each polygon."""
    spelt = {BUILDING: BUILDING} | {meaning(name): name for name in [BACKGROUND, *given]}
    own = {name: spelt.get(meaning(name), name) for name in drawn.classes.dropna().unique()}
    order = [BACKGROUND, *given]
    classes = sorted(set(own.values()), key=lambda name: ([*order, name].index(name), name))
    return tuple(classes), [own.get(name) for name in drawn.classes]


def _leaves_room(drawn: Drawn, area: PolygonLabels) -> bool:
    """Whether polygons leave more of the area open than the slivers between them."""
    own, other = shapely.STRtree(area.shapes).query(drawn.shapes, "intersects")
    covered = shapely.area(shapely.intersection(drawn.shapes[own], area.shapes[other])).sum()
    return bool(covered < 0.95 * shapely.area(area.shapes).sum())

"""A dataset of the user's own files."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from nds3d_hub.classes import BACKGROUND, BUILDING, colours_for, meaning, number_of, unnamed
from nds3d_hub.datasets.scenes import Sample, SceneDataset, Scenes, View
from nds3d_hub.errors import InputError, StackedError
from nds3d_hub.geo.files import Source, is_path
from nds3d_hub.geo.identity import ground_of
from nds3d_hub.geo.labels import footprints
from nds3d_hub.geo.labels.instances import Instances
from nds3d_hub.geo.labels.polygons import Bounded, Polygons, open_area, open_polygons
from nds3d_hub.geo.labels.rasters import Names, read_legend
from nds3d_hub.geo.labels.vector_files import is_vector, polygon_layers
from nds3d_hub.geo.layer import LabelSource, Layer
from nds3d_hub.geo.like import Like, inputs_of
from nds3d_hub.geo.scene import Scene
from nds3d_hub.spec import NO_DATA, Inputs, Licence

_LAYERS = ("image", "dsm", "dtm", "ndsm", "labels")
_FOOTPRINT_NOTE = (
    "No labelled area was given, so background is the ground within "
    f"{footprints.REACH_M} m of a footprint that does not look like a roof. A false building on "
    "what does is not counted, which flatters precision and IoU."
)


class City(SceneDataset):
    """Your own image, height and labels. :class:`~nds3d_hub.Scene` explains the rasters.

    The files are one mosaic, and so one sample. Files that have no place on the ground, and lie on
    top of one another, are a sample each if every layer is a list in the same order.

    Args:
        labels: A raster, or polygons in any CRS: a GeoPackage, Shapefile, GeoJSON or GeoDataFrame.
            Plain footprints give the classes ``background`` and ``building``.
        labelled_area: Polygons, or ``all``: where the labels are complete, so that the rest of the
            ground there is background. By default a layer of that name in ``labels``. Without one,
            ground near footprints is background unless it looks like a roof.
        class_column: The column of the polygons that holds their class, or ``none``. By default
            one with a name such as ``class``, or with values such as building and tree.
        layer: The layer of a file that has several. If several are named, each is a class.
        classes: Names for labels that are numbers: a list that counts from 0, or a mapping.
        name: The city's name, for cards and reports.
        like: A model's spec. Gives its bands, height, resolution and matched colours. By default
            a sample has all bands and the nDSM, with the files' own colours and resolution.
    """

    licence = Licence(name="own-data", terms="The terms of your own data.", credit="")

    def __init__(
        self,
        image: Source | None = None,
        labels: Any = None,
        *,
        bands: str | Sequence[str] | None = None,
        dsm: Source | None = None,
        dtm: Source | None = None,
        ndsm: Source | None = None,
        gsd: float | None = None,
        height_unit: str | float | None = None,
        labelled_area: Any = None,
        class_column: str | None = None,
        layer: str | Sequence[str] | None = None,
        classes: Names | None = None,
        name: str = "City",
        like: Like | None = None,
        match_colours: bool = True,
        transforms: Callable[[Sample], Sample] | None = None,
    ) -> None:
        if labels is None:
            raise InputError("Give labels: a raster, or polygons such as a GeoPackage.")
        self.name, self.match_colours, self.transforms = name, match_colours, transforms
        sources = list(labels) if isinstance(labels, list | tuple) else [labels]
        vector = bool(sources) and all(map(is_vector, sources))
        if not vector and not all(is_path(each) and not is_vector(each) for each in sources):
            raise InputError("labels are rasters or polygons, not both: files, or GeoDataFrames.")
        files = {"image": image, "dsm": dsm, "dtm": dtm, "ndsm": ndsm, "bands": bands, "gsd": gsd}
        files |= {"height_unit": height_unit, "labels": None if vector else labels}
        self._options, scenes = _open(files)
        self.tiles = tuple(scene.lead.short_name for scene in scenes)
        self._grounds = tuple(ground_of(each.lead.files[0], each.source_grid) for each in scenes)
        self._buildings: Instances | None = None
        self._held = scenes[0].inputs
        self.inputs = inputs_of(like) or self.held
        if labelled_area is None and vector and is_path(sources[0]):
            others, areas = polygon_layers(Path(sources[0]).expanduser())
            labelled_area = sources[0] if areas and others else None
        if labelled_area is not None and len(scenes) > 1:
            raise InputError("These files have no place on the ground, so leave labelled_area out.")
        area = None if labelled_area is None else open_area(labelled_area, scenes[0].lead)

        marked: list[LabelSource]
        if vector:
            layers = layer.split(",") if isinstance(layer, str) else layer or ()
            shapes, names, source = open_polygons(sources, scenes[0].lead, layers, class_column)
            self.classes, each = _number(names, classes)
            only_footprints = self.classes == (BUILDING,)
            if only_footprints or (area and _leaves_room(shapes, area)):
                self.classes = tuple(dict.fromkeys((BACKGROUND, *self.classes)))
            numbers = np.array([self.classes.index(n) if n else NO_DATA for n in each])
            marked = [polygons := Polygons(shapes, numbers, scenes[0].source_grid, source)]
            if (building := number_of(BUILDING, self.classes)) is not None:
                self._buildings = polygons.numbered(building)
        else:
            rasters = [scene.labels.files for scene in scenes if isinstance(scene.labels, Layer)]
            every = [file for files in rasters for file in files]
            self.classes, decode, only_footprints = read_legend(every, classes)
            marked = [Layer(files, decode, 1) for files in rasters]
        if len(self.classes) < 2:
            raise InputError(
                f"{marked[0].name} has only the class {', '.join(self.classes) or 'nodata'}. Label "
                "a second one, or say with labelled_area where the rest is background."
            )
        self.averaged_classes, self.class_colours = self.classes, colours_for(self.classes)

        self._notes: tuple[str, ...] = ()
        for options, scene, source_labels in zip(self._options, scenes, marked, strict=True):
            options["check_roles"] = False  # The first opening has checked them.
            if area:
                has_rest = (vector or only_footprints) and BACKGROUND in self.classes
                rest = self.classes.index(BACKGROUND) if has_rest else np.nan
                options["labels"] = Bounded(source_labels, area, rest)
            elif only_footprints:
                coarse = {"gsd_m": max(footprints.GSD_M, scene.grid.gsd_m)}
                options["labels"] = None
                around = Scene(**options, like=self.held.model_copy(update=coarse))
                options["labels"] = footprints.Footprints(source_labels, around)
                self._notes = (_FOOTPRINT_NOTE,)
            else:
                options["labels"] = source_labels
        if like:
            _ = self.scenes[0]  # What the model needs and the files lack is refused now.

    @property
    def held(self) -> Inputs:
        return self._held

    @property
    def grounds(self) -> tuple[str, ...]:
        return self._grounds

    def buildings(self, index: int) -> Instances | None:
        return self._buildings

    def view(self, inputs: Inputs, match_colours: bool, eroded: bool | None = None) -> View:
        return View(
            Scenes(self._options, inputs, match_colours), False, self._notes, self.buildings
        )


def _open(files: dict[str, Any]) -> tuple[list[dict[str, Any]], list[Scene]]:
    """One scene, or one for each of the files that cannot be a mosaic, with their arguments."""
    try:
        return [files], [Scene(**files)]
    except StackedError as error:
        layers = {role: files[role] for role in _LAYERS if files[role] is not None}
        lengths = {0 if is_path(paths) else len(paths) for paths in layers.values()}
        if len(lengths) > 1 or lengths == {0} or "labels" not in layers:
            raise InputError(
                f"{error.cause} Give each layer, with labels as rasters, as a list in one order."
            ) from None
    rows = zip(*layers.values(), strict=True)
    options = [files | dict(zip(layers, row, strict=True)) for row in rows]
    return options, [Scene(**each) for each in options]


def _number(names: Any, given: Names | None) -> tuple[tuple[str, ...], list[str | None]]:
    """The classes in order, and the class of each polygon."""
    named = dict(given if isinstance(given, Mapping) else enumerate(given or ()))
    renamed = {unnamed(number): name for number, name in named.items()}
    renamed |= {meaning(name): name for name in named.values()}
    for common in (BACKGROUND, BUILDING):
        renamed.setdefault(common, common)
    own = {name: renamed.get(name, renamed.get(meaning(name), name)) for name in names.dropna()}
    order = [BACKGROUND, *named.values()]

    def place(name: str) -> tuple[int, int, str]:
        numbered = name.removeprefix("class ")
        rank = order.index(name) if name in order else len(order)
        return rank, int(numbered) if numbered.isdecimal() else 0, name

    classes = tuple(sorted(filter(None, set(own.values())), key=place))
    return classes, [own.get(name) for name in names]


def _leaves_room(shapes: Any, area: Polygons) -> bool:
    """Whether polygons leave more of the area open than the slivers between them."""
    own, other = shapely.STRtree(area.shapes).query(shapes, "intersects")
    covered = shapely.area(shapely.intersection(shapes[own], area.shapes[other])).sum()
    return bool(covered < 0.95 * shapely.area(area.shapes).sum())

"""The user's files, and how to read them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from nds3d_hub.errors import InputError, MissingInputError
from nds3d_hub.geo.bands import parse_bands
from nds3d_hub.geo.channels import Channels
from nds3d_hub.geo.files import RasterFile, describe
from nds3d_hub.geo.handles import Handles
from nds3d_hub.geo.heights import height_band, open_heights
from nds3d_hub.geo.imagery import Imagery
from nds3d_hub.geo.layer import LabelSource, Layer
from nds3d_hub.geo.locations import Location, Source, list_files
from nds3d_hub.geo.placement import place
from nds3d_hub.geo.survey import MAX_SIDE_PX
from nds3d_hub.spec import Inputs

if TYPE_CHECKING:
    from nds3d_hub.geo.scene import Scene

HEIGHT_ROLES = ("ndsm", "dsm", "dtm")
ROLES = ("image", *HEIGHT_ROLES, "labels")


@dataclass(frozen=True, eq=False)
class Sources:
    """An image, heights and label rasters, opened and checked once, on first use.

    Leaving it as a context manager, or dropping it and its scenes, closes its files and deletes its
    temporary copies. :class:`~nds3d_hub.Scene` explains the other attributes.

    Attributes:
        check_roles: Whether to refuse heights that are not what they are given as. A benchmark's
            tile of nothing but forest or water can look so.
        max_side_px: A larger scene is refused.
        handles: The owner of its open files. The tiles of a dataset share one.
    """

    image: Source | None = None
    bands: str | Sequence[str] | None = None
    dsm: Source | None = None
    dtm: Source | None = None
    ndsm: Source | None = None
    labels: Source | None = None
    gsd: float | None = None
    height_unit: str | float | None = None
    crs: Any = None
    aoi: Any = None
    check_roles: bool = True
    max_side_px: int = MAX_SIDE_PX
    handles: Handles = field(default_factory=Handles, repr=False)
    _channels: dict[Inputs, Channels] = field(default_factory=dict, init=False, repr=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.handles.close()

    def __repr__(self) -> str:
        """Without the arguments, among which a URL may hold a credential."""
        return f"Sources({', '.join(role for role in ROLES if getattr(self, role) is not None)})"

    @cached_property
    def locations(self) -> dict[str, list[Location]]:
        """The files of each role that is given, none of them opened."""
        given = {role: getattr(self, role) for role in ROLES}
        return {role: list_files(source) for role, source in given.items() if source is not None}

    @cached_property
    def layers(self) -> dict[str, list[RasterFile]]:
        """The files of each role, with their place on the ground."""
        roles = self.locations.keys()
        if "dtm" in roles and "dsm" not in roles:
            raise InputError("A DTM is of use only with a DSM. Give dsm too, or leave dtm out.")
        if "ndsm" in roles and "dsm" in roles:
            raise InputError("Both ndsm and dsm are given. Give one of them.")
        if not roles & {"image", "ndsm", "dsm"}:
            raise MissingInputError("Give an image or a height.")
        described = {
            role: [describe(location, self.handles) for location in locations]
            for role, locations in self.locations.items()
        }
        return place(described, self.gsd)

    @property
    def files(self) -> list[Path]:
        """Every local file that is read: also archives, sidecars, and those that a VRT names."""
        parts = (part for files in self.layers.values() for file in files for part in file.parts)
        return list(dict.fromkeys(parts))

    @cached_property
    def imagery(self) -> Imagery | None:
        if "image" not in self.layers:
            return None
        named = parse_bands(self.bands) if self.bands else None
        return Imagery(self.layers["image"], named, self.max_side_px)

    @cached_property
    def height_bands(self) -> dict[str, list[tuple[RasterFile, int]]]:
        """The file and band of each height: in files of their own, or else in the image."""
        own = {
            role: [(file, height_band(file)) for file in self.layers[role]]
            for role in HEIGHT_ROLES
            if role in self.layers
        }
        inside = {role: self.imagery.find(role) for role in HEIGHT_ROLES if self.imagery}
        return own or {role: pairs for role, pairs in inside.items() if pairs}

    @cached_property
    def held(self) -> Inputs:
        """The bands and the height that the files hold."""
        bands = self.imagery.bands if self.imagery else ()
        return Inputs(bands=bands, height="ndsm" if self.height_bands else None)

    def scene(
        self,
        like: Inputs | None = None,
        labels: LabelSource | None = None,
        match_colours: bool = True,
    ) -> "Scene":
        """The files as a model takes them. Scenes for equal inputs share all their work."""
        from nds3d_hub.geo.scene import Scene  # A scene is made of sources.

        return Scene(self, like=like, labels=labels, match_colours=match_colours)

    def channels(self, inputs: Inputs) -> Channels:
        """The pixels of these inputs, before colour matching."""
        asked = inputs.model_dump(include=set(Inputs.model_fields) - {"reference_colours"})
        if (key := Inputs(**asked)) not in self._channels:
            image, heights = self._image_for(key), self._heights_for(key)
            self._channels[key] = Channels(key, image, heights, self.check_roles, self.max_side_px)
        return self._channels[key]

    def _image_for(self, inputs: Inputs) -> tuple[Layer, tuple[str, ...]] | None:
        if self.imagery:
            return self.imagery.open(inputs, bool(self.height_bands))
        if inputs.bands and not (inputs.optional and inputs.height):
            raise MissingInputError("The model needs an image.", height=True)
        return None

    def _heights_for(self, inputs: Inputs) -> dict[str, Layer]:
        if inputs.height and self.height_bands:
            return open_heights(self.height_bands, self.height_unit)
        if inputs.height and not (inputs.optional and inputs.bands):
            raise MissingInputError(
                "The model needs a height: give ndsm, dsm with dtm, or dsm alone.",
                inputs.bands or (self.imagery.named_bands if self.imagery else ()),
            )
        return {}

"""What ``predict`` makes of a map beside the rasters: buildings, pictures and the report."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nds3d_hub.classes import BUILDING, number_of
from nds3d_hub.errors import MissingInputError
from nds3d_hub.geo.heights import Heights
from nds3d_hub.geo.scene import Scene
from nds3d_hub.inference.pieces import Piece
from nds3d_hub.report.overview import Overview
from nds3d_hub.spec import Inputs, ModelSpec


class Extras:
    """Takes a map's pieces, and writes those of its outputs that ``paths`` names.

    Args:
        inputs: The scene's arguments.
        scratch: A temporary folder. pyogrio cuts a path at ``!`` or ``;``, and would write to
            another file, so the buildings are gathered here and not where the user says.
    """

    def __init__(
        self,
        scene: Scene,
        spec: ModelSpec,
        paths: Mapping[str, Path],
        inputs: dict[str, Any],
        scratch: Path,
    ) -> None:
        self.scene, self.spec, self.paths = scene, spec, paths
        grid, number = scene.source_grid, number_of(BUILDING, spec.classes)
        self.overview = Overview(scene, grid) if paths.keys() - {"buildings"} else None
        self.buildings = None
        if "buildings" in paths and number is not None:
            # pyogrio and Matplotlib take a while to import, which a plain map need not wait for.
            from nds3d_hub.inference.buildings import BuildingWriter

            self.buildings = BuildingWriter(
                scratch / "buildings.gpkg", grid, number, self._above_ground(inputs)
            )

    def _above_ground(self, inputs: dict[str, Any]) -> Heights | None:
        """Buildings get their heights also from a model that does not use them."""
        if self.spec.height == "ndsm":
            return self.scene.heights
        try:
            return Scene(
                **inputs, like=Inputs(bands=(), height="ndsm", terrain=self.spec.terrain)
            ).heights
        except MissingInputError:
            return None

    def add(self, piece: Piece) -> None:
        for output in filter(None, [self.overview, self.buildings]):
            output.add(piece)

    def finish(self, area_m2: dict[str, float]) -> int | None:
        """Write what is left, and give the number of buildings."""
        if self.buildings:
            self.buildings.close()
            shutil.move(self.buildings.path, self.paths["buildings"])
        count = self.buildings.count if self.buildings else None
        if self.overview:
            from nds3d_hub.report import figures, page

            picture, spec, paths = self.overview.picture, self.spec, self.paths
            if "preview" in paths:
                figures.save_preview(picture, spec, paths["preview"])
            if "surface" in paths:
                figures.save_surface(picture, spec, paths["surface"])
            if "report" in paths:
                name = self.scene.lead.short_name
                paths["report"].write_bytes(
                    page.prediction_page(spec, name, picture, area_m2, count)
                )
        return count

"""The buildings of a map, as an output."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from nds3d_hub.classes import BUILDING, number_of
from nds3d_hub.errors import InputError
from nds3d_hub.geo.heights import Heights
from nds3d_hub.inference.output import Output
from nds3d_hub.inference.pieces import Piece
from nds3d_hub.outputs import GEOPACKAGE
from nds3d_hub.spec import Inputs, ModelSpec


class Buildings(Output):
    endings = GEOPACKAGE

    def needs(self, spec: ModelSpec) -> set[str]:
        if number_of(BUILDING, spec.classes) is None:
            raise InputError(f"{spec.name} has no class building, only {', '.join(spec.classes)}.")
        return {"confidence"}

    def start(self) -> None:
        # pyogrio takes a while to import, which a plain map need not wait for.
        from nds3d_hub.inference.buildings import BuildingWriter

        number = number_of(BUILDING, self.run.spec.classes)
        assert number is not None
        # pyogrio cuts a path at ! or ;, and would write to another file.
        scratch = Path(self.enter_context(TemporaryDirectory(prefix="nds3d-")))
        self.writer = BuildingWriter(
            scratch / "buildings.gpkg", self.run.grid, number, self._above_ground()
        )

    def _above_ground(self) -> Heights | None:
        """Buildings get their heights also from a model that does not use them."""
        scene = self.run.scene
        if scene.inputs.height == "ndsm" or not scene.sources.height_bands:
            return scene.heights
        alone = Inputs(bands=(), height="ndsm", terrain=scene.inputs.terrain)
        return scene.sources.scene(alone).heights

    def add(self, piece: Piece) -> None:
        self.writer.add(piece)

    def finish(self) -> None:
        self.writer.close()
        shutil.move(self.writer.path, self.draft)
        self.run.buildings = self.writer.count

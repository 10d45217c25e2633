"""Mapping a folder of tiles into a folder of tiles, in a way that can be stopped and taken up."""

import json
import logging
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from nds3d_hub import __version__
from nds3d_hub.errors import BrokenTilesError, InputError, OutputError
from nds3d_hub.geo.bands import parse_bands
from nds3d_hub.geo.files import RasterFile, describe, list_files, opened
from nds3d_hub.geo.grid import Grid
from nds3d_hub.geo.layer import Layer
from nds3d_hub.geo.scene import Scene
from nds3d_hub.geo.survey import MAX_TILED_SIDE_PX, covered_cells
from nds3d_hub.geo.vrt import class_mosaic
from nds3d_hub.geo.writing import forget_sidecars
from nds3d_hub.hub import checkpoint
from nds3d_hub.inference.engine import PIECE_PX
from nds3d_hub.inference.pieces import Piece
from nds3d_hub.inference.runners import Runner, open_runner
from nds3d_hub.inference.units import Mapper, Unit, fault, plan_units
from nds3d_hub.models import HubModel
from nds3d_hub.outputs import SCRATCH, check_outputs, write_bytes
from nds3d_hub.progress import progress
from nds3d_hub.spec import NO_DATA
from nds3d_hub.workflows.ledger import Ledger, job_of, stamp

logger = logging.getLogger(__name__)

MOSAIC = "classes.vrt"
ROLES = ("image", "ndsm", "dsm", "dtm")
# How far a file can change the map: by halo and bridged holes, or by the terrain under a lone DSM.
REACH_M, TERRAIN_REACH_M = 400, 1600


class FolderJob:
    """One class map for each tile of the leading layer, read as one scene.

    Args:
        inputs: The scene's arguments.
        confidence: Also keep what the buildings' confidence is taken from.
    """

    scene: Scene
    ledger: Ledger

    def __init__(
        self,
        model: HubModel,
        folder: Path,
        inputs: dict[str, Any],
        confidence: bool,
        overwrite: bool,
    ) -> None:
        # A cluster's workers have other working directories.
        self.model, self.folder, self.overwrite = model, folder.absolute(), overwrite
        self.folders = {"out": self.folder}
        if confidence:
            self.folders["confidence"] = self.folder / "confidence"
        self.inputs: dict[str, Any] = inputs | {"max_side_px": MAX_TILED_SIDE_PX}
        self.inputs["bands"] = inputs["bands"] and parse_bands(inputs["bands"])
        self.paths = {
            role: [file.local for file in list_files(inputs[role]) if file.local]
            for role in ROLES
            if inputs[role] is not None
        }
        self.files = [path for paths in self.paths.values() for path in paths]
        if folder.resolve() in {path.resolve().parent for path in self.files}:
            raise OutputError(f"{folder} holds inputs. Give the maps a folder of their own.")
        self.faults: list[str] = []

    def run(self, scheduler: str | None, device: str | None, exact: bool) -> None:
        """Map what is unfinished, and write the VRT. Broken tiles are refused at the end."""
        with open_runner(scheduler) as runner:
            self._settle(runner, exact)
            units = self._unfinished()
            mapper = Mapper(self.model, self.scene, self.folders, self.ledger.job, device, exact)
            results = progress(runner(mapper, units), "Mapping", total=len(units), unit="part")
            self.faults += [str(error) for error in results if error]
        for layer_folder in self.folders.values():
            for scratch in layer_folder.glob(f"{SCRATCH}*"):  # Of processes that were killed.
                shutil.rmtree(scratch, ignore_errors=True)
        spec = self.model.spec
        made = {
            name: grid for name, grid in self.tiles.items() if self.ledger.made(self.folder / name)
        }
        mosaic = class_mosaic(self.scene.source_grid, made, spec.classes, spec.class_colours)
        forget_sidecars(self.folder / MOSAIC)
        write_bytes(self.folder / MOSAIC, mosaic)
        if self.faults:
            raise BrokenTilesError(list(dict.fromkeys(self.faults)), self.folder / MOSAIC)
        if missing := self.tiles.keys() - made:
            raise OutputError(
                f"{self.folder / min(missing)} is not this job's. Only one job may write to a "
                "folder, and a cluster's workers must share this machine's files."
            )

    def _settle(self, runner: Runner, exact: bool) -> None:
        """Open the scene without its broken files, and agree with the folder's record."""
        spec = self.model.spec
        options = {name: value for name, value in self.inputs.items() if name not in ROLES}
        described = spec.model_dump_json(exclude={"scores", "training", "licence"}).encode()
        model = checkpoint.digest(checkpoint.pack(self.model) + described)
        settings = json.loads(
            json.dumps({"model": model, "release": __version__, "precision": exact} | options)
        )
        files = {key: path for role in self.paths for key, path in self._keys(role).items()}
        stamps = {key: stamp(path) for key, path in progress(files.items(), "Listing", unit="file")}
        found = Ledger.read(self.folder)
        difference = found and found.difference(settings, stamps)
        if difference and not self.overwrite:
            raise OutputError(
                f"{self.folder} holds a job with {difference}. Choose another folder, or pass "
                "--overwrite to start anew."
            )
        old = None if difference else found
        unchecked = [key for key in files if not old or key not in old.inputs]
        results = runner(fault, [files[key] for key in unchecked])
        shown = progress(results, "Checking", total=len(unchecked), unit="file")
        broken = {key: cause for key, cause in zip(unchecked, shown, strict=True) if cause}
        self.faults += broken.values()
        for role in self.paths:
            self.inputs[role] = [
                path for key, path in self._keys(role).items() if key not in broken
            ]
            if not self.inputs[role]:
                raise InputError(f"No {role} file can be read. {self.faults[0]}")
        self.scene = scene = Scene(**self.inputs, like=spec)
        self.tiles = self._name_tiles()
        self.ledger = Ledger(
            settings=settings,
            inputs={key: value for key, value in stamps.items() if key not in broken},
            broken=tuple(broken),
            grid=(*scene.grid.transform[:6], *scene.grid.shape),
            colour_match=scene.colour_match,
            tiles=tuple(self.tiles),
        )
        outputs = [self.folder / name for name in (*self.tiles, MOSAIC)]
        if found:
            # What cannot be read is a tile of ours that a power cut has left unfinished.
            ours = {self.folder / name for name in found.tiles}
            outputs = [
                p for p in outputs[:-1] if p not in ours or job_of(p) not in (None, found.job)
            ]
        check_outputs(outputs, self.overwrite, self.files)
        if old and old.grid == self.ledger.grid:
            # A mended file must not move the colours of the tiles that are kept.
            scene.colour_match = old.colour_match
            self.ledger = self.ledger.model_copy(
                update={"job": old.job, "colour_match": old.colour_match}
            )
            stale = self._near([files[key] for key in unchecked if key not in broken])
        else:
            stale = (
                [name for name in found.tiles if found.made(self.folder / Path(name).name)]
                if found
                else []
            )
        for name in (MOSAIC, *stale):
            for folder in (self.folder, self.folder / "confidence"):
                (folder / Path(name).name).unlink(missing_ok=True)
                forget_sidecars(folder / Path(name).name)
        self.ledger.write(self.folder)

    def _keys(self, role: str) -> dict[str, Path]:
        """Files by name, so that a job survives the moving of its folders."""
        counts = Counter(path.name for path in self.paths[role])
        return {f"{role}: {p.name if counts[p.name] == 1 else p}": p for p in self.paths[role]}

    def _name_tiles(self) -> dict[str, Grid]:
        files, mosaic = self.scene.lead.files, self.scene.source_grid
        tiles: dict[str, RasterFile] = {}
        for file in files:
            move = ~mosaic.transform @ file.grid.transform
            if (
                not file.grid.shares_crs(mosaic)
                or abs(move.b) + abs(move.d) > 1e-6
                or min(move.a, move.e) < 0
            ):
                raise InputError(
                    f"{file.path} and {files[0].path} differ in CRS or rotation, so no VRT can "
                    "join their maps. Give one file as out, or map them as two jobs."
                )
            if (other := tiles.setdefault(f"{file.path.stem}.tif", file)) is not file:
                raise InputError(
                    f"{other.path} and {file.path} would give maps of one name. Rename one."
                )
        return {name: file.grid for name, file in tiles.items()}

    def _near(self, mended: list[Path]) -> list[str]:
        """The tiles that were mapped without these files, and would now come out differently."""
        grid, heights = self.scene.grid, self.scene.heights
        estimated = heights is not None and "estimated" in heights.source
        reach_px = (TERRAIN_REACH_M if estimated else REACH_M) / grid.gsd_m
        layers = [self.scene.lead, *(heights.layers.values() if heights else ())]
        changed = shapely.union_all(
            [
                file.grid.outline(grid)
                for layer in layers
                for file in layer.files
                if file.path.local in mended
            ]
        )
        return [
            name
            for name, tile in self.tiles.items()
            if shapely.dwithin(tile.outline(grid), changed, reach_px)
        ]

    def _unfinished(self) -> list[Unit]:
        left = {
            name
            for name in self.tiles
            if not all(self.ledger.made(folder / name) for folder in self.folders.values())
        }
        if len(left) < len(self.tiles):
            logger.info("Resuming: %d of %d tiles are left.", len(left), len(self.tiles))
        units = plan_units(self.scene, self.tiles)
        units = [Unit(u.grid, {n: box for n, box in u.tiles.items() if n in left}) for u in units]
        return [unit for unit in units if unit.tiles]

    def area_m2(self) -> dict[str, float] | None:
        """The ground under each class, from the tiles' tags. None if tiles overlap."""
        outlines = self.scene.lead.outlines(self.scene.source_grid)
        if shapely.union_all(outlines).area < shapely.area(outlines).sum() * (1 - 1e-6):
            return None
        total = np.zeros(len(self.model.spec.classes))
        for name, outline in zip(self.tiles, outlines, strict=True):
            with opened(self.folder / name) as file:
                counts = np.array(json.loads(file.tags()["PIXELS"]))
                total += counts * outline.area / (file.height * file.width)
        total *= self.scene.source_grid.gsd_m**2
        return dict(zip(self.model.spec.classes, total.tolist(), strict=True))

    def replay(self) -> Iterator[Piece]:
        """The finished map, read back as pieces of the mosaic."""
        grid, nothing = self.scene.source_grid, np.empty((0, 0, 0), np.float32)
        layers = {
            layer: Layer([describe(folder / name) for name in self.tiles], RasterFile.numbers, 1)
            for layer, folder in self.folders.items()
        }
        for box in progress(covered_cells(self.scene.lead, grid, PIECE_PX), "Summing up"):
            values = {
                layer: each.read(grid.cut(box), nearest=True)[0] for layer, each in layers.items()
            }
            classes = np.nan_to_num(values["out"], nan=NO_DATA).astype(np.uint8)
            yield Piece(box, classes, values.get("confidence", nothing), nothing, nothing, box.top)

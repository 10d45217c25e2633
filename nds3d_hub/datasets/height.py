"""Height above ground as a TorchGeo GeoDataset."""

from collections.abc import Callable
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
import torch
from affine import Affine
from matplotlib.figure import Figure
from rasterio.crs import CRS
from torchgeo.datasets import GeoDataset

from nds3d_hub.datasets.scenes import Sample
from nds3d_hub.drawing import draw_panels
from nds3d_hub.errors import InputError
from nds3d_hub.geo.files import Source
from nds3d_hub.geo.grid import Grid
from nds3d_hub.geo.resample import resample
from nds3d_hub.geo.scene import Scene
from nds3d_hub.spec import Inputs


class Height(GeoDataset):
    """The nDSM in metres, to intersect with imagery: ``imagery & Height(dsm=..., dtm=...)``.

    A sample's ``image`` is float32, 1 x H x W, and never holds nodata: a hole is filled from its
    rim, and is ground beyond that. :class:`~nds3d_hub.Scene` explains the files.

    Args:
        crs: By default that of the files. An intersection sets it to the imagery's, and ``res``.
        res: The pixel size, in units of the CRS.
    """

    def __init__(
        self,
        dsm: Source | None = None,
        dtm: Source | None = None,
        *,
        ndsm: Source | None = None,
        height_unit: str | float | None = None,
        crs: Any = None,
        res: float | tuple[float, float] | None = None,
        transforms: Callable[[Sample], Sample] | None = None,
    ) -> None:
        like = Inputs(bands=(), height="ndsm")
        self.scene = Scene(dsm=dsm, dtm=dtm, ndsm=ndsm, height_unit=height_unit, like=like)
        self.paths, self.transforms = self.scene.paths, transforms
        grid, heights = self.scene.grid, self.scene.heights
        if grid.crs is None or heights is None:
            raise InputError(
                f"{self.scene.lead.name} has no CRS, which TorchGeo needs. Assign one."
            )
        # Tiles are joined, so that a sampler may cut across their borders.
        covers = [
            shapely.union_all(layer.outlines(grid), grid_size=0.01)
            for layer in heights.layers.values()
        ]
        ground = shapely.affinity.affine_transform(
            shapely.intersection_all(covers), grid.transform.to_shapely()
        )
        parts = [part for part in shapely.get_parts(ground) if part.area]
        always = [(pd.Timestamp.min, pd.Timestamp.max)] * len(parts)
        times = pd.IntervalIndex.from_tuples(always, closed="both", name="datetime")
        self.index = gpd.GeoDataFrame(index=times, geometry=parts, crs=grid.crs.wkt)
        self._res = grid.transform.a, -grid.transform.e
        if crs is not None:
            area = self.index.area.sum() if grid.crs.is_projected else ground.area
            self.index = self.index.to_crs(crs)
            side = np.sqrt(
                np.prod(self._res) * shapely.area(self.index.geometry.to_numpy()).sum() / area
            )
            self._res = float(side), float(side)
        if res is not None:
            self._res = (res, res) if isinstance(res, int | float) else res

    def __getitem__(self, index: Any) -> Sample:
        """The height in ``[xmin:xmax:xres, ymin:ymax:yres]``."""
        x, y, _ = self._disambiguate_slice(index)
        if self.index.cx[x.start : x.stop, y.start : y.stop].empty:
            raise IndexError(f"{index} lies outside the height, which has the bounds {self.bounds}")
        rows, columns = (round((axis.stop - axis.start) / axis.step) for axis in (y, x))
        transform = Affine(x.step, 0, x.start, 0, -y.step, y.stop)
        target, own = Grid(CRS.from_user_input(self.crs), transform, rows, columns), self.scene.grid
        if box := target.aligned_box(own):
            metres = self.scene.read(box).image
        else:
            box = target.box_in(own).grown(2)
            patch = self.scene.read(box)
            known = np.where(patch.valid, patch.image, np.float32(np.nan))
            metres = np.nan_to_num(resample(known, own.cut(box), target))
        sample = {"image": torch.from_numpy(metres)}
        return self.transforms(sample) if self.transforms else sample

    def plot(self, sample: Sample, show_titles: bool = True, suptitle: str | None = None) -> Figure:
        """Draw a sample's last channel."""
        return draw_panels(
            sample["image"][-1:].cpu().numpy(), (), {}, (), (), show_titles, suptitle
        )

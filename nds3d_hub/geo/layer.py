"""One input, in one file or many, read onto any grid."""

from collections.abc import Callable, Sequence
from typing import Protocol, runtime_checkable

import numpy as np
import shapely
from rasterio.features import geometry_mask

from nds3d_hub.geo.files import RasterFile
from nds3d_hub.geo.grid import Box, Flags, Floats, Grid
from nds3d_hub.geo.resample import resample

# Turns a window of a file into channels x rows x columns, with NaN for no data.
Decoder = Callable[[RasterFile, Box], Floats]

MAX_READ_PX = 2048**2


@runtime_checkable
class LabelSource(Protocol):
    """Reads like a layer of class numbers. ``grid`` is the one to score on."""

    @property
    def grid(self) -> Grid: ...

    @property
    def name(self) -> str: ...

    def outlines(self, frame: Grid) -> list[shapely.Polygon]: ...

    def read(self, grid: Grid, nearest: bool = ...) -> Floats: ...


def _fill_gaps(target: Floats, values: Floats) -> None:
    np.copyto(target, values, where=np.isnan(target[:1]))


class Layer:
    """A mosaic of files. Where they overlap, the first that has data wins.

    Attributes:
        grid: The first file's grid, extended over all files.
    """

    def __init__(self, files: Sequence[RasterFile], decode: Decoder, channels: int) -> None:
        self.files = files
        self.decode = decode
        self.channels = channels
        # Files whose pixels line up form a sheet, which is joined before it is resampled, so
        # that their borders leave no seam. A sheet's frame is the grid of its first file.
        self._frames: list[Grid] = []
        self._places = [self._join(file) for file in files]
        frame = files[0].grid
        boxes = (file.grid.aligned_box(frame) or file.grid.box_in(frame) for file in files)
        self.grid = frame.cut(Box.spanning(boxes))
        self._index = shapely.STRtree(self.outlines(self.grid))

    def _join(self, file: RasterFile) -> tuple[int, Box]:
        for number, frame in enumerate(self._frames):
            if box := file.grid.aligned_box(frame):
                return number, box
        self._frames.append(file.grid)
        return len(self._frames) - 1, file.grid.box

    @property
    def name(self) -> str:
        more = f" (and {len(self.files) - 1} more)" if len(self.files) > 1 else ""
        return f"{self.files[0].path}{more}"

    @property
    def short_name(self) -> str:
        """Without folders: cards and reports are passed on."""
        more = f" and {len(self.files) - 1} more" if len(self.files) > 1 else ""
        return self.files[0].path.name + more

    def outlines(self, frame: Grid) -> list[shapely.Polygon]:
        """Each file's outline, in the pixel coordinates of ``frame``."""
        return [file.grid.outline(frame) for file in self.files]

    def files_near(self, grid: Grid, margin_px: int = 0) -> list[int]:
        """The numbers of the files that reach into ``grid``."""
        outline = grid.cut(grid.box.grown(margin_px)).outline(self.grid)
        return sorted(self._index.query(outline).tolist())

    def covers(self, grid: Grid) -> Flags:
        """Where ``grid`` lies within the files, whether they have data there or not."""
        outlines = [self.files[number].grid.outline(grid) for number in self.files_near(grid)]
        if not outlines:
            return np.zeros(grid.shape, bool)
        return np.asarray(geometry_mask(outlines, grid.shape, (1, 0, 0, 0, 1, 0), invert=True))

    def read(self, grid: Grid, nearest: bool = False) -> Floats:
        """The layer on ``grid``, with NaN where it has no data."""
        if len(self._frames) == 1 and (box := grid.aligned_box(self._frames[0])):
            return self._paste(0, box)
        result = np.full((self.channels, *grid.shape), np.nan, np.float32)
        near = self.files_near(grid)
        for sheet in dict.fromkeys(self._places[number][0] for number in near):
            frame = self._frames[sheet]
            if box := grid.aligned_box(frame):
                _fill_gaps(result, self._paste(sheet, box))
                continue
            # Much finer files are read a part at a time.
            pixels = grid.outline(frame).envelope.area / (grid.height * grid.width)
            for part in grid.box.tiles(max(1, int((MAX_READ_PX / pixels) ** 0.5))):
                target = grid.cut(part)
                box = target.box_in(frame).grown(2)
                values = self._paste(sheet, box)
                if not np.isnan(values[0]).all():
                    values = resample(values, frame.cut(box), target, nearest)
                    _fill_gaps(result[:, *part.within(grid.box)], values)
        return result

    def _paste(self, sheet: int, box: Box) -> Floats:
        near = [0] if len(self.files) == 1 else self.files_near(self._frames[sheet].cut(box))
        values = np.full((self.channels, *box.shape), np.nan, np.float32)
        for number in near:
            own_sheet, place = self._places[number]
            part = box.clipped(place)
            if own_sheet == sheet and not part.empty:
                decoded = self.decode(self.files[number], part.relative_to(place))
                if part == box and len(near) == 1:
                    return decoded
                _fill_gaps(values[:, *part.within(box)], decoded)
        return values

"""Regular outlines for the houses of a block.

The block's own outline is straightened first, so that a terrace gets one front, and is then cut
along the straightened party walls. The work is done in metres from the block's corner.
"""

import numpy as np
import shapely
from affine import Affine
from numpy.typing import NDArray
from scipy import ndimage

from nds3d_hub.geo.grid import Grid, moved
from nds3d_hub.geo.scene import Scene
from nds3d_hub.vectors import directions
from nds3d_hub.vectors.corners import line_corners, rectangle, ring_corners
from nds3d_hub.vectors.houses import MIN_AREA_M2, Block, Numbers, pixel_outlines
from nds3d_hub.vectors.partition import partition
from nds3d_hub.vectors.pixels import Indices, Reals, Shapes
from nds3d_hub.vectors.walls import Points, Trace, Wall

# How firmly the votes hold a house's direction against its walls: as one wall of 10 m.
VOTE_M3 = 10**3 / 24
SURE_POWER = 2
# After a smaller turn, the corners stay where they are along the trace.
REFIT_TURN = np.radians(1)
# How far a party wall may lie off the step in the facade that it belongs to.
WALL_SNAP_M, PARCEL_SNAP_M = 0.9, 1.4
# A ring that its walls miss so badly keeps its traced shape, only simplified.
MIN_IOU = 0.6


def regular_outlines(
    block: Block, numbers: Numbers, grid: Grid, scene: Scene | None, by_parcels: bool = False
) -> tuple[Shapes, Indices]:
    """Polygons in the CRS of ``grid``, and for each the house in ``numbers`` that it stands for.

    Args:
        scene: Its image and height help to find the direction of the walls.
        by_parcels: Whether parcels have parted some houses.
    """
    return _Block(block, numbers, grid, scene).outlines(
        PARCEL_SNAP_M if by_parcels else WALL_SNAP_M
    )


class _Block:
    def __init__(self, block: Block, numbers: Numbers, grid: Grid, scene: Scene | None) -> None:
        self.window, self.pixel_m = grid.cut(block.box), grid.gsd_m
        a, b, x, d, e, y = self.window.transform[:6]
        self.to_map = Affine.translation(x, y) @ ~Affine.scale(*grid.units_m)
        self.to_metres = Affine.scale(*grid.units_m) @ Affine(a, b, 0, d, e, 0)
        self.houses = pixel_outlines(numbers)
        (self.whole,) = pixel_outlines(numbers.clip(0, 1)) if numbers.max() > 1 else self.houses
        self.numbers = np.pad(numbers, 1)
        # Where the model is unsure of a rim, the wall need not follow it.
        self.sureness = ndimage.maximum_filter(np.pad(block.confidence, 1), 3)
        pairs = shapely.STRtree(self.houses).query(self.houses, "touches")
        self.pairs = pairs[:, pairs[0] < pairs[1]]
        rings = [self._metres(_midpoints(house.exterior)) for house in self.houses]
        votes = directions.outline_votes(rings, self.pixel_m)
        if scene:
            votes += directions.edge_votes(scene, numbers, self.window, len(rings))
        degrees = directions.choose(votes, shapely.area(self.houses), self.pairs)
        degrees, self.heading_of = np.unique(degrees, return_inverse=True)
        self.headings = np.exp(1j * np.radians(degrees))

    def outlines(self, snap_m: float) -> tuple[Shapes, Indices]:
        outer, *inner = shapely.polygons(shapely.get_rings(self.whole))
        outline = self._ring(outer, settles=True)
        if yards := [each for each in inner if each.area * self.pixel_m**2 >= MIN_AREA_M2]:
            outline -= shapely.union_all([self._ring(each, settles=False) for each in yards])
        houses = shapely.get_parts(outline)
        owners = np.zeros(len(houses), np.intp)
        if len(self.houses) > 1 and not outline.is_empty:
            seeds = shapely.transform(self.houses, lambda xy: moved(xy, self.to_metres))
            houses = partition(outline, self._party_walls(), seeds, snap_m)
            owners = shapely.STRtree(seeds).nearest(shapely.point_on_surface(houses))
        return shapely.transform(houses, lambda xy: moved(xy, self.to_map)), owners + 1

    def _metres(self, pixels: Reals) -> Points:
        return np.asarray(moved(pixels, self.to_metres) @ (1, 1j))

    def _beside(self, layer: NDArray[np.integer], midpoints: Reals) -> Indices:
        """The greater value of the two pixels that each side parts."""
        (x0, y0), (x1, y1) = ((midpoints + shift).astype(np.intp).T for shift in (0.75, 1.25))
        return np.asarray(np.maximum(layer[y0, x0], layer[y1, x1]))

    def _trace(self, midpoints: Reals, headings: Indices) -> Trace:
        weights = (
            self.pixel_m * (self._beside(self.sureness, midpoints) / 100).clip(0.1) ** SURE_POWER
        )
        return Trace(self._metres(midpoints), self.headings[headings], weights, self.pixel_m)

    def _ring(self, traced: shapely.Polygon, settles: bool) -> shapely.Geometry:
        """A ring straightened. If it ``settles``, its walls correct the houses' directions."""
        midpoints = _midpoints(traced.exterior)
        # The walls must start somewhere, and the point furthest out is nearly always a corner.
        points = self._metres(midpoints)
        midpoints = np.roll(midpoints, -abs(points - points.mean()).argmax(), axis=0)
        headings = self.heading_of[self._beside(self.numbers, midpoints) - 1]
        trace = self._trace(midpoints, headings)
        walls = trace.walls()
        if settles:
            self._settle(walls, headings)
            trace.headings, before = self.headings[headings], trace.headings
            if abs(trace.headings - before).max() > REFIT_TURN:
                walls = trace.walls()
            else:
                walls = trace.between(np.array([0, *(wall.stop for wall in walls)]))
        corners, cost = rectangle(trace)
        if len(walls) > 2 and sum(wall.cost for wall in walls) < cost - trace.price * (
            len(walls) < 4
        ):
            corners = ring_corners(trace, walls)
        traced = shapely.transform(traced, lambda xy: moved(xy, self.to_metres))
        if len(corners) > 2:
            ring = shapely.polygons(np.column_stack([corners.real, corners.imag]))
            ring = shapely.make_valid(ring, method="structure", keep_collapsed=False)
            shared = ring.intersection(traced).area
            if shared > MIN_IOU * (ring.area + traced.area - shared):
                return ring
        return traced.simplify(self.pixel_m)

    def _settle(self, walls: list[Wall], headings: Indices) -> None:
        """Turn each direction to fit the walls along it, which for long ones beats any vote."""
        pulls = np.full(len(self.headings), VOTE_M3, complex)
        for wall in walls:
            own = headings[(wall.start + wall.stop) // 2]
            pull = wall.spread / self.headings[own] ** 2
            if wall.square or abs(pull.imag) < 0.2 * abs(pull.real):
                pulls[own] += pull * np.sign(pull.real)
        self.headings = self.headings * np.exp(0.5j * np.angle(pulls))

    def _party_walls(self) -> list[Points]:
        first, second = self.pairs
        larger = np.where(np.less(*shapely.area(self.houses[self.pairs])), second, first)
        shared = shapely.line_merge(shapely.intersection(self.houses[first], self.houses[second]))
        cuts = []
        for line, pair in zip(*shapely.get_parts(shared, return_index=True), strict=True):
            midpoints = _midpoints(line)
            if len(midpoints) == 1:
                cuts.append(self._metres(shapely.get_coordinates(line)))
                continue
            headings = np.full(len(midpoints), self.heading_of[larger[pair]])
            trace = self._trace(midpoints, headings)
            if not line.is_closed:
                cuts.append(line_corners(trace))
            else:
                ring = self._ring(shapely.Polygon(line), settles=False)
                cuts.append(shapely.get_coordinates(ring) @ (1, 1j))
        return cuts


def _midpoints(line: shapely.Geometry) -> Reals:
    """The middle of each pixel's side along a traced line."""
    points = shapely.get_coordinates(shapely.segmentize(line, 1.0)).round()
    return np.asarray((points[:-1] + points[1:]) / 2)

"""Which way each house is turned, from its outline and from the edges in image and height.

A vote is for a direction modulo 90 degrees, anticlockwise from east, in bins of one degree.
"""

import numpy as np
from scipy import ndimage

from nds3d_hub.geo.grid import Grid, moved
from nds3d_hub.geo.scene import Scene
from nds3d_hub.spec import ABSENT
from nds3d_hub.vectors.houses import Numbers
from nds3d_hub.vectors.pixels import Indices, Reals
from nds3d_hub.vectors.walls import Points

BINS = 90
CHORD_M = 2.5
OUTLINE_SPREAD, EDGE_SPREAD = 5.0, 3.0
IMAGE_WEIGHT, HEIGHT_WEIGHT = 1.0, 0.5
NEIGHBOUR_WEIGHT = 0.3
# A house that is turned less than this against a larger neighbour takes its direction.
ALIKE_DEGREES = 7


def _votes(owners: Indices, vectors: Points, weights: Reals, count: int, spread: float) -> Reals:
    """Houses x bins, smoothed. Each house's votes sum to 1, or 0 if it has none."""
    bins = np.rint(np.angle(vectors, deg=True)).astype(np.intp) % BINS
    votes = np.bincount(owners * BINS + bins, weights, count * BINS).reshape(count, BINS)
    votes = votes / votes.sum(axis=1, keepdims=True).clip(1e-9)
    return np.asarray(ndimage.gaussian_filter1d(votes, spread, mode="wrap"))


def outline_votes(rings: list[Points], pixel_m: float) -> Reals:
    """From chords along each house's ring of points."""
    reach = max(4, round(CHORD_M / pixel_m))
    chords = np.concatenate([np.roll(ring, reach) - ring for ring in rings])
    owners = np.repeat(np.arange(len(rings)), [len(ring) for ring in rings])
    # A chord across a corner is short.
    return _votes(owners, chords, abs(chords) ** 2, len(rings), OUTLINE_SPREAD)


def edge_votes(scene: Scene, numbers: Numbers, grid: Grid, count: int) -> Reals:
    """From the eaves and ridges of the houses that are numbered from 1 on ``grid``."""
    box = grid.box_in(scene.grid).grown(4)
    patch = scene.read(box)
    place = ~grid.transform @ scene.grid.cut(box).transform
    centres = np.indices(box.shape).reshape(2, -1)[::-1].T + 0.5
    owners = ndimage.map_coordinates(
        numbers, moved(centres, place).T[::-1] - 0.5, order=0, mode="grid-constant"
    )
    owners = ndimage.maximum_filter(owners.reshape(box.shape), 5)
    bands = [band for band in patch.image[: len(scene.inputs.bands)] if band.max() > ABSENT]
    layers = [(IMAGE_WEIGHT, np.mean(bands, axis=0))] if bands else []
    layers += [(HEIGHT_WEIGHT, height) for height in patch.image[len(scene.inputs.bands) :]]
    votes = np.zeros((count, BINS))
    for weight, layer in layers:
        # NaN spreads, so that the rim of the data is no edge.
        layer = np.where(patch.valid & (layer > ABSENT / 8), layer, np.nan)
        slopes = _slopes(layer)
        used = (owners[1:-1, 1:-1] > 0) & np.isfinite(slopes)
        houses, slopes = owners[1:-1, 1:-1][used] - 1, slopes[used]
        votes += weight * _votes(houses, slopes, abs(slopes), count, EDGE_SPREAD)
    return votes


def _slopes(layer: Reals) -> Points:
    """Scharr's gradient, which favours no direction, towards east and north, without the rim."""
    east, north = layer[:, 2:] - layer[:, :-2], layer[:-2] - layer[2:]
    east = 3 * (east[:-2] + east[2:]) + 10 * east[1:-1]
    north = 3 * (north[:, :-2] + north[:, 2:]) + 10 * north[:, 1:-1]
    return np.asarray(east + 1j * north)


def choose(votes: Reals, areas: Reals, pairs: Indices) -> Reals:
    """Each house's direction in degrees. ``pairs`` has two rows, of houses that touch."""
    own, other = np.concatenate([pairs, pairs[::-1]], axis=1)
    pooled = votes.copy()
    np.add.at(pooled, own, NEIGHBOUR_WEIGHT * votes[other])
    degrees = pooled.argmax(axis=1).astype(float)
    for place in np.lexsort([areas[other], -areas[own]]):
        house, neighbour = own[place], other[place]
        turn = (degrees[house] - degrees[neighbour] + 45) % 90 - 45
        if areas[neighbour] > areas[house] and abs(turn) < ALIKE_DEGREES:
            degrees[house] = degrees[neighbour]
    return degrees

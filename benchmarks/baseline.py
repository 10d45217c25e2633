"""What a user would write with TorchGeo and the same weights, for speed.py to compare with."""

from pathlib import Path

import rasterio
import torch
from torch.utils.data import DataLoader
from torchgeo.datasets import RasterDataset
from torchgeo.samplers import GridGeoSampler

from nds3d_hub import ABSENT
from nds3d_hub.models import HubModel

WINDOW_PX, STRIDE_PX, BATCH = 256, 192, 4
CHANNELS = "nir", "red", "green", "height", "blue"


@torch.no_grad()
def predict(model: HubModel, image: Path, ndsm: Path, out: Path) -> None:
    """The image has near infrared, red and green."""
    classes, order = model.num_classes, [*map(CHANNELS.index, model.spec.bands), 3]
    dataset = RasterDataset(image) & RasterDataset(ndsm)
    windows = list(GridGeoSampler(dataset, WINDOW_PX, STRIDE_PX))
    with rasterio.open(image) as file:
        profile = file.profile | {"count": 1}
    # The last windows reach past the edges.
    total = torch.zeros(
        classes, profile["height"] + 2 * WINDOW_PX, profile["width"] + 2 * WINDOW_PX
    )
    places = iter(windows)
    for batch in DataLoader(
        dataset,
        BATCH,
        sampler=windows,
        collate_fn=lambda all_: torch.stack([s["image"] for s in all_]),
    ):
        with_blue = torch.cat([batch, torch.full_like(batch[:, :1], ABSENT)], dim=1)
        for probabilities in model(with_blue[:, order]).softmax(dim=1):
            x, y, *_ = next(places)
            left, top = (
                round(edge) + WINDOW_PX for edge in ~profile["transform"] @ (x.start, y.stop)
            )
            total[:, top : top + WINDOW_PX, left : left + WINDOW_PX] += probabilities
    # The largest sum is the largest average.
    best = total[:, WINDOW_PX:-WINDOW_PX, WINDOW_PX:-WINDOW_PX].numpy().argmax(axis=0)
    with rasterio.open(out, "w", **profile) as file:
        file.write(best.astype("uint8"), 1)

"""What coarse pixels, haze and a colour cast cost the open model, on its validation ground.

NDS3D_DATA=data python benchmarks/robustness.py
"""

import os
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

import nds3d_hub
from nds3d_hub.datasets import Vaihingen
from nds3d_hub.formatting import figure, table
from nds3d_hub.inference.engine import Engine
from nds3d_hub.transforms.chance import coarser
from nds3d_hub.transforms.height import present

# Vaihingen's number for each of the model's classes. Bare ground counts as low vegetation.
AS_VAIHINGEN = np.array([1, 0, 2, 2, 3, -1])
WATER = 5
CHANGES: dict[str, Callable[[Tensor], Tensor]] = {
    "None": lambda x: x,
    "Image and height at 1 m": lambda x: coarser(x, 1 / 0.3),
    "Haze: 35 % of grey 190": lambda x: torch.cat([0.65 * x[:4] + 0.35 * 190, x[4:]]),
    "Red x 1.25, green x 0.85": lambda x: x * torch.tensor([1.25, 0.85, 1, 1, 1]).view(5, 1, 1),
}


def main() -> None:
    model = nds3d_hub.load("unet-open-any")
    root = Path(os.environ["NDS3D_DATA"], "vaihingen")
    engine, dataset = Engine(model), Vaihingen(root, tiles=[1, 3, 7, 13], like=model)
    rows = []
    for title, change in CHANGES.items():
        right, wet = [], []
        for number in range(len(dataset)):
            image, mask = (dataset[number][key] for key in ("image", "mask"))
            there = present(image)
            changed = torch.where(there, change(image * there).clamp(0, 255), nds3d_hub.ABSENT)
            classes = engine.apply(changed[None].numpy())[0, :6].argmax(dim=0).cpu().numpy()
            right.append((AS_VAIHINGEN[classes] == mask.numpy())[mask < 4])
            wet.append((classes == WATER)[(image[4] > 3) & (mask < 4)])
        accuracy, water = (float(np.concatenate(each).mean()) for each in (right, wet))
        rows.append((title, figure(accuracy), f"{100 * water:.3f} %"))
    print(table(("Change", "Accuracy", "Water over 3 m"), rows))


if __name__ == "__main__":
    main()

"""The networks alone, on one tile and one thread, under each engine; and what half precision costs.

NDS3D_DATA=data python benchmarks/engines.py
"""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import onnxruntime
import torch
from onnxruntime import quantization

import nds3d_hub
from nds3d_hub.datasets import Vaihingen
from nds3d_hub.formatting import table
from nds3d_hub.geo.grid import Box, Floats
from nds3d_hub.inference.engine import Engine

MODELS = ("segnet-lite-isprs-ndsm-irrg", "unet-isprs-ndsm-irrg")


def onnx_engines(name: str, calibration: Floats) -> dict[str, Callable[[Floats], Any]]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    with tempfile.TemporaryDirectory() as folder:
        plain, small = nds3d_hub.export(name, Path(folder, "plain.onnx")), Path(folder, "int8.onnx")
        batches = iter([{"image": calibration}])
        quantization.quantize_static(
            plain,
            small,
            SimpleNamespace(get_next=lambda: next(batches, None)),
            quant_format=quantization.QuantFormat.QOperator,
            op_types_to_quantize=["Conv", "Relu", "Add", "Concat", "MaxPool", "Resize"],
            per_channel=True,
            activation_type=quantization.QuantType.QUInt8,
        )
        sessions = [onnxruntime.InferenceSession(path, options) for path in (plain, small)]
    return {
        "ONNX Runtime": lambda image: sessions[0].run(None, {"image": image})[0],
        "ONNX Runtime, int8": lambda image: sessions[1].run(None, {"image": image})[0],
    }


@torch.no_grad()
def measure(name: str, root: Path) -> list[list[str]]:
    model = nds3d_hub.load(name)
    areas = Vaihingen(root, tiles=[1, 7], like=model.spec)
    calibration, image = (areas.read(n, Box(0, 0, 768, 608))["image"][None].numpy() for n in (0, 1))
    engines: dict[str, Callable[[Floats], Any]] = {
        "PyTorch as loaded": lambda batch: model(torch.from_numpy(batch)),
        "Ours, --exact": Engine(model, "cpu", exact=True).apply,
        "Ours": Engine(model, "cpu").apply,
        **onnx_engines(name, calibration),
    }
    rows, true = [], model(torch.from_numpy(image)).argmax(dim=1)
    for title, engine in engines.items():
        times = []
        for _ in range(4):
            began = time.perf_counter()
            scores = engine(image)
            times.append(time.perf_counter() - began)
        changed = (torch.as_tensor(scores).argmax(dim=1) != true).float().mean()
        rows.append([name, title, f"{true.numel() / min(times) / 1e6:.1f}", f"{changed:.2%}"])
    return rows


def main() -> None:
    torch.set_num_threads(1)
    root = Path(os.environ["NDS3D_DATA"], "vaihingen")
    rows = [row for name in MODELS for row in measure(name, root)]
    print(table(("Model", "Engine", "Million px a second", "Pixels changed"), rows), end="\n\n")
    test = Vaihingen(root, tiles=[5, 11])
    rows = [
        [
            name,
            *(
                f"{nds3d_hub.evaluate(name, test, exact=on).overall_accuracy:.4f}"
                for on in (False, True)
            ),
        ]
        for name in MODELS
    ]
    print(table(("Overall accuracy", "Default", "--exact"), rows))


if __name__ == "__main__":
    main()

import builders
import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from builders import LITE, untrained, write

import nds3d_hub
from nds3d_hub import ModelSpec, Scene

NAMES = [
    "segnet",
    LITE,
    "segnet-lite-isprs-ndsm",
    "svm5x5-isprs-ndsm-irrg",
    "fcdensenet56-isprs-sdsm-irrg",
    "fcdensenet56-multitask-isprs-irrg",
    "unet-flair-ndsm-rgb",
]


@pytest.mark.parametrize("name", NAMES)
def test_onnx_runtime_gives_the_modules_classes(name, nds3d, clean, town, tmp_path):
    source = untrained(tmp_path / "m", name) if name == "segnet" else name
    assert nds3d("export", source, "--out", tmp_path / "m.onnx").code == 0
    onnx.checker.check_model(tmp_path / "m.onnx")
    model, session = nds3d_hub.load(source), onnxruntime.InferenceSession(tmp_path / "m.onnx")
    assert (
        ModelSpec.model_validate_json(session.get_modelmeta().custom_metadata_map["nds3d_spec"])
        == model.spec
    )
    path = write(tmp_path / "i.tif", town.image)
    image = Scene(path, bands=(*builders.IRRG, "blue"), dsm=clean.dsm, like=model.spec).read().image
    for batch in (
        image[None, :, :131, :150],
        np.stack([image[:, :64, :32], image[:, 64:128, :32]]),
    ):
        outputs = session.run(None, {"image": batch})
        with torch.no_grad():
            expected = model(torch.from_numpy(batch))
        assert outputs[0].shape == expected.shape
        assert (outputs[0].argmax(axis=1) == expected.argmax(dim=1).numpy()).mean() >= 0.999
    if "multitask" in name:
        height = model.relative_height(torch.from_numpy(batch)).detach()
        np.testing.assert_allclose(outputs[1], height, atol=1e-3)
    assert "exists" in nds3d("export", source, "--out", tmp_path / "m.onnx").err
    (tmp_path / "m.onnx").unlink()

import numpy as np
import pytest
import timm
import torch
from builders import CLASSES, IRRG, untrained
from torch import nn

import nds3d_hub
from nds3d_hub.errors import InputError
from nds3d_hub.inference.engine import Engine
from nds3d_hub.models import build
from nds3d_hub.models.backbones import DinoSmall, ResNet18
from nds3d_hub.models.dino_unet import TRANSFORMER
from nds3d_hub.transforms import SDSM

KINDS = [
    ("segnet", IRRG, "ndsm"),
    ("segnet-lite", (), "ndsm"),
    ("svm5x5", IRRG, "ndsm"),
    ("fcdensenet56", IRRG, "sdsm"),
    ("fcdensenet56-multitask", IRRG, None),
    ("unet", IRRG, "ndsm"),
]


def count(parameters):
    return sum(parameter.numel() for parameter in parameters)


@pytest.mark.parametrize(("lite", "weights"), [(False, 29_422_656), (True, 1_176_336)])
def test_segnet_has_the_papers_weights(lite, weights):
    layers = nds3d_hub.segnet(in_channels=3, lite=lite).modules()
    assert count(layer.weight for layer in layers if isinstance(layer, nn.Conv2d)) == weights


@pytest.mark.parametrize(("channels", "parameters"), [(3, 1_375_830), (4, 1_376_262)])
def test_fcdensenet_has_the_papers_parameters(channels, parameters):
    assert count(nds3d_hub.fcdensenet56(in_channels=channels).parameters()) == parameters


def test_multitask_repeats_only_the_last_block_and_head():
    block = sum(2 * width + 9 * width * 12 + 12 for width in (144, 156, 168, 180))
    assert count(nds3d_hub.fcdensenet56_multitask().parameters()) == 1_375_830 + block + 193


@pytest.mark.parametrize(("architecture", "bands", "height"), KINDS)
def test_any_size_in_and_the_same_after_saving(architecture, bands, height, tmp_path):
    model = nds3d_hub.load(untrained(tmp_path, architecture, bands, height))
    channels = model.spec.channels
    assert isinstance(model, nn.Module)
    assert not model.training
    for size in [(1, 1), (33, 70)]:
        image = torch.rand(2, channels, *size) * 255
        scores = model(image)
        assert scores.shape == (2, 6, *size)
        assert scores.isfinite().all()
    if architecture != "svm5x5":
        torch.manual_seed(0)
        original = build(model.spec).eval()
        assert (scores - original(image)).abs().mean() < 0.01 * scores.abs().mean()
    with pytest.raises(InputError, match=f"takes N x {channels}"):
        model(torch.zeros(1, channels + 1, 32, 32))


@pytest.mark.parametrize(
    ("architecture", "bands", "height"), [k for k in KINDS if k[0] != "svm5x5"]
)
def test_every_parameter_has_a_gradient(architecture, bands, height):
    model = nds3d_hub.create_model(architecture, bands=bands, height=height, gsd=1, classes=CLASSES)
    outputs = model.outputs(torch.rand(2, model.in_channels, 32, 32) * 255)
    sum(output.square().mean() for output in outputs.values()).backward()
    assert [name for name, value in model.named_parameters() if value.grad is None] == []


def test_an_sdsm_model_standardises_inside():
    model = nds3d_hub.fcdensenet56(in_channels=4).eval()
    image = torch.rand(1, 4, 40, 40) * 20
    torch.testing.assert_close(model.normalise(image)[:, 3], SDSM()(image)[:, 3])
    raised = image + torch.tensor([0, 0, 0, 300.0])[:, None, None]
    torch.testing.assert_close(model(raised), model(image), atol=1e-3, rtol=0)


def test_the_multitask_methods_agree():
    model = nds3d_hub.fcdensenet56_multitask().eval()
    image = torch.rand(1, 3, 20, 36) * 255
    scores, height = model.outputs(image).values()
    assert height.shape == (1, 1, 20, 36)
    np.testing.assert_array_equal(scores.detach(), model(image).detach())
    np.testing.assert_array_equal(height.detach(), model.relative_height(image).detach())


@pytest.mark.parametrize(
    "encoder", ["resnet18", "mobilenetv3_large_100", "efficientnet_b0", "convnext_atto"]
)
def test_a_unet_on_any_encoder_saves_and_maps(encoder, tmp_path):
    model = nds3d_hub.load(untrained(tmp_path, "unet", encoder=encoder))
    image = torch.rand(1, 4, 50, 70) * 100
    expected = model(image).softmax(dim=1).detach()
    for window in [(slice(None), slice(None)), (slice(30, 45), slice(25, 43))]:
        mapped = Engine(model, exact=True).apply(image.numpy(), window)
        torch.testing.assert_close(mapped, expected[..., *window])


def test_the_pretrained_first_layer_is_extended_for_height(monkeypatch):
    kernels = torch.randn(64, 3, 7, 7)
    monkeypatch.setattr(
        "timm.models._builder.load_pretrained",
        lambda model, *_, **__: model.conv1.weight.data.copy_(kernels),
    )
    weight = nds3d_hub.unet(in_channels=4).encoder.model.conv1.weight
    torch.testing.assert_close(weight.data, torch.cat([kernels, kernels.mean(1, keepdim=True)], 1))
    with pytest.raises(InputError, match="Did you mean resnet18"):
        nds3d_hub.unet(encoder="resnet18x")


@torch.no_grad()
def test_our_backbones_are_timms():
    torch.manual_seed(0)
    image, taps = torch.randn(2, 3, 56, 56), [2, 11]
    resnet = timm.create_model("resnet18", features_only=True, out_indices=range(4)).eval()
    dino = timm.create_model(TRANSFORMER, img_size=56).eval()
    our_resnet, our_dino = ResNet18().eval(), DinoSmall(4)
    for theirs, ours in ((resnet, our_resnet), (dino, our_dino)):
        for weight in theirs.parameters():
            if weight.ndim == 1:  # Those that start at 0 would hide their layers.
                weight.uniform_(0.1, 1)
        ours.load_state_dict(theirs.state_dict())
    torch.testing.assert_close(our_resnet(image), resnet(image))
    layers = dino.forward_intermediates(image, taps, norm=True, intermediates_only=True)
    expected = torch.cat(layers, dim=1).flatten(2).transpose(1, 2)
    torch.testing.assert_close(our_dino(image, taps), expected, atol=1e-4, rtol=1e-4)

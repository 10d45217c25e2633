"""A model as ONNX, with its normalisation inside and its spec as metadata."""

import copy
import io
import warnings
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from nds3d_hub.errors import InputError
from nds3d_hub.hub.checkpoint import as_model
from nds3d_hub.models import HubModel
from nds3d_hub.models.fcdensenet import FCDenseNet56Multitask
from nds3d_hub.models.segnet import SegNet
from nds3d_hub.models.svm import SIDE, SVM5x5
from nds3d_hub.outputs import PathLike, check_outputs, write_bytes

OPSET = 17
SPEC_KEY = "nds3d_spec"
# The kernel of this many basis vectors is held for the whole image at a time.
SVM_CHUNK = 64


def _segnet(model: SegNet, x: Tensor) -> Tensor:
    """ONNX numbers the places of a pooling otherwise than torch, so they are masks here."""
    masks = []
    for block in model.encoder:
        x = block(x)
        corners = torch.stack([x[..., i::2, j::2] for i in (0, 1) for j in (0, 1)], dim=2)
        masks.append(corners.argmax(dim=2, keepdim=True) == torch.arange(4).view(4, 1, 1))
        x = functional.max_pool2d(x, 2)
    for block in model.decoder:
        x = block(functional.pixel_shuffle((x[:, :, None] * masks.pop().float()).flatten(1, 2), 2))
    scores: Tensor = model.head(x)
    return scores


def _svm(model: SVM5x5, x: Tensor) -> Tensor:
    """As convolutions, since a graph cannot loop over an image of any size."""
    x = functional.pad(x, [SIDE // 2] * 4, mode="replicate")
    kernels = model.basis.view(-1, model.in_channels, SIDE, SIDE)
    own = functional.conv2d(x.square(), torch.ones(1, model.in_channels, SIDE, SIDE))
    decisions = model.intercepts.view(-1, 1, 1)
    for start in range(0, len(kernels), SVM_CHUNK):
        basis, weights = (
            kernels[start : start + SVM_CHUNK],
            model.weights[start : start + SVM_CHUNK],
        )
        distances = own + functional.conv2d(x, -2 * basis, basis.square().sum(dim=(1, 2, 3)))
        kernel = (-model.gamma * distances).clamp(min=-55).exp()
        decisions = decisions + functional.conv2d(kernel, weights.T[..., None, None])
    return model.count_votes(decisions.permute(0, 2, 3, 1)).permute(0, 3, 1, 2)


class _Graph(nn.Module):
    def __init__(self, model: HubModel) -> None:
        super().__init__()
        self.model = model

    def forward(self, image: Tensor) -> tuple[Tensor, ...]:
        model, (rows, columns) = self.model, image.shape[-2:]
        if isinstance(model, FCDenseNet56Multitask):
            return model.scores_and_height(image)
        if isinstance(model, SegNet):
            return (_segnet(model, model.prepare(image))[..., :rows, :columns],)
        return (_svm(model, model.normalise(image)) if isinstance(model, SVM5x5) else model(image),)


def export(model: HubModel | PathLike, out: PathLike, *, overwrite: bool = False) -> Path:
    """Write a model as ONNX. This needs the extra ``nds3d-hub[onnx]``.

    The input ``image`` is the model's own: N x C x H x W of any size, bands from 0 to 255 and
    then metres. The outputs are ``scores`` and, for a multi-task model, ``relative_height``. The
    spec is in the metadata as JSON, under ``nds3d_spec``.
    """
    path = Path(out).expanduser()
    check_outputs([path], overwrite)
    try:
        import onnx
    except ImportError as error:
        raise InputError("Exporting needs ONNX: pip install 'nds3d-hub[onnx]'") from error
    loaded = copy.deepcopy(as_model(model)).cpu().float()
    spec = loaded.spec
    channels = {"scores": len(spec.classes)}
    if isinstance(loaded, FCDenseNet56Multitask):
        channels["relative_height"] = 1
    free = {0: "batch", 2: "height", 3: "width"}
    content = io.BytesIO()
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")  # The tracer's remarks on our checks of the input's shape.
        torch.onnx.export(
            _Graph(loaded).eval(),
            (torch.zeros(1, spec.channels, 70, 90),),
            content,  # type: ignore[arg-type]
            input_names=["image"],
            output_names=list(channels),
            dynamic_axes=dict.fromkeys(["image", *channels], free),
            opset_version=OPSET,
            dynamo=False,
        )
    graph = onnx.load_from_string(content.getvalue())
    for output, count in zip(graph.graph.output, channels.values(), strict=True):
        output.type.tensor_type.shape.dim[1].dim_value = count
    onnx.helper.set_model_props(graph, {SPEC_KEY: spec.model_dump_json()})
    write_bytes(path, graph.SerializeToString())
    return path

"""The catalogue is the folder of shipped checkpoints. Reading it loads no model."""

import difflib
import json
import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from nds3d_hub.errors import CheckpointError, DamagedError, MissingInputError
from nds3d_hub.hub.remote import fetch, parse_address
from nds3d_hub.outputs import PathLike
from nds3d_hub.recipe import list_recipes
from nds3d_hub.spec import FORMAT_VERSION, ModelSpec, explain

logger = logging.getLogger(__name__)

FOLDER = Path(__file__).parents[1] / "checkpoints"
CONFIG, WEIGHTS, CARD = "config.json", "model.safetensors", "README.md"
MAX_CONFIG_BYTES = 16 * 2**20
DEFAULT_MODEL = "unet-open-any"


def list_models() -> list[str]:
    """The shipped checkpoints.

    Returns:
        Their names, in alphabetical order.
    """
    return sorted(path.parent.name for path in FOLDER.glob(f"*/{CONFIG}"))


def locate(source: PathLike) -> Path:
    """The folder of a checkpoint that is given by name or by path."""
    folder = Path(source).expanduser()
    if source in list_models():
        if (folder / CONFIG).exists():
            logger.warning("Using the shipped %s. For the folder, write ./%s", source, source)
        return FOLDER / source
    if folder.name in (CONFIG, WEIGHTS) and folder.is_file():
        folder = folder.parent
    if (folder / CONFIG).is_file():
        return folder
    if source in list_recipes():
        raise CheckpointError(
            f"The weights of {source} are not shipped, but its recipe is. Train it with: "
            f"nds3d train {source} --root data --out runs/{source}"
        )
    if folder.exists():
        raise CheckpointError(f"{folder} is no checkpoint: a folder with {CONFIG} and {WEIGHTS}.")
    close = difflib.get_close_matches(str(source), list_models(), n=1)
    hint = f"Did you mean {close[0]}?" if close else "`nds3d list` shows the models."
    raise CheckpointError(f"{source} is neither a shipped model nor a folder. {hint}")


def model_files(model: object) -> list[Path]:
    """The files of a checkpoint that is given by name or by path, which no output may replace."""
    if not isinstance(model, str | os.PathLike) or parse_address(model):
        return []
    return [locate(model) / name for name in (CONFIG, WEIGHTS, CARD)]


def read_spec(source: PathLike) -> ModelSpec:
    """The spec of a checkpoint that is given by name, by path or by its address on the Hub."""
    if address := parse_address(source):
        return fetch(address, CONFIG, MAX_CONFIG_BYTES, parse_config)[0]
    return parse_config(locate(source) / CONFIG)


def parse_config(path: Path) -> ModelSpec:
    """The spec in a file of any format version up to ours."""
    try:
        if path.stat().st_size > MAX_CONFIG_BYTES:
            raise CheckpointError(f"{path} is too large to be a spec.")
        fields = json.loads(path.read_bytes())
        if "format_version" not in fields:
            raise CheckpointError(f"{path} is not the spec of an nds3d_hub checkpoint.")
        if fields["format_version"] > FORMAT_VERSION:
            raise CheckpointError(
                f"{path} has format version {fields['format_version']}, and this release reads "
                f"up to {FORMAT_VERSION}. Upgrade nds3d-hub."
            )
        return ModelSpec.model_validate(fields)
    except ValidationError as error:
        raise DamagedError(path, explain(error)) from error
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise DamagedError(path, f"it is cut short, or not one of ours ({error!r}).") from error


def fitting_models(bands: Sequence[str], height: bool) -> list[str]:
    """The shipped models that can map these: the default, those that use most, then the best."""

    def fits(spec: ModelSpec) -> bool:
        given = [*(name in bands for name in spec.bands), *([height] if spec.height else [])]
        return any(given) if spec.optional else all(given)

    specs = list(filter(fits, map(read_spec, list_models())))
    specs.sort(key=lambda spec: (spec.optional, spec.channels, spec.scores[-1].mean_f1))
    return [spec.name for spec in reversed(specs)]


@contextmanager
def suggesting_a_model() -> Iterator[None]:
    """Add to the refusal of files that lack something the name of a model that fits them."""
    try:
        yield
    except MissingInputError as error:
        fitting = fitting_models(error.bands, error.height)
        hint = "No shipped model fits these files; `nds3d list` shows what each needs."
        hint = f"A model that fits these files: {fitting[0]}" if fitting else hint
        raise MissingInputError(f"{error} {hint}", error.bands, error.height) from None

"""The record of a folder job, by which a later run knows what is its own and finished."""

import uuid
from pathlib import Path

from pydantic import Field, JsonValue, ValidationError

from nds3d_hub.errors import InputError, OutputError
from nds3d_hub.geo.colour import ColourMatch
from nds3d_hub.geo.files import describe, opened
from nds3d_hub.outputs import write_bytes
from nds3d_hub.spec import Record

NAME = "job.json"


def stamp(path: Path) -> str:
    """Changes when the file does, or a file beside it that gives its place or its nodata."""
    try:
        status, file = path.stat(), describe(path)
    except (OSError, InputError):
        return "unreadable"
    header = file.grid.transform[:6], file.grid.crs and file.grid.crs.wkt, file.nodata, file.scales
    return f"{status.st_size} {status.st_mtime_ns} {uuid.uuid5(uuid.NAMESPACE_OID, repr(header))}"


def job_of(path: Path) -> str | None:
    """The tag of the job that made a file: empty if none did, and None if it cannot be read."""
    try:
        with opened(path) as file:
            return str(file.tags().get("JOB", ""))
    except InputError:
        return None


class Ledger(Record):
    """What a folder's tiles are made from.

    Attributes:
        job: The tag of the tiles.
        settings: The model, and every option that changes a pixel.
        inputs: The stamp of each readable file, by its layer and name.
        broken: The files that were left out, likewise by layer and name.
        grid: The model's grid over the mosaic.
        tiles: The names of the outputs.
    """

    job: str = Field(default_factory=lambda: uuid.uuid4().hex)
    settings: dict[str, JsonValue]
    inputs: dict[str, str]
    broken: tuple[str, ...]
    grid: tuple[float, ...]
    colour_match: ColourMatch | None
    tiles: tuple[str, ...]

    @classmethod
    def read(cls, folder: Path) -> "Ledger | None":
        try:
            return cls.model_validate_json((folder / NAME).read_bytes())
        except FileNotFoundError:
            return None
        except (OSError, ValidationError) as error:
            raise OutputError(
                f"{folder / NAME} is not the record of a job. Choose another folder."
            ) from error

    def write(self, folder: Path) -> None:
        write_bytes(folder / NAME, self.model_dump_json(indent=1).encode())

    def difference(self, settings: dict[str, JsonValue], stamps: dict[str, str]) -> str | None:
        """Why these are another job, or None. A broken file may be mended or taken away."""
        if changed := [name for name in settings if settings[name] != self.settings.get(name)]:
            return f"another {changed[0].replace('_', ' ')}"
        names = sorted({*stamps, *self.inputs} - set(self.broken))
        changed = [name for name in names if stamps.get(name) != self.inputs.get(name)]
        return f"other inputs ({changed[0]} differs)" if changed else None

    def made(self, path: Path) -> bool:
        """Whether this file is a finished tile of this job."""
        return job_of(path) == self.job

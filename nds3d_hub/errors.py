"""Every refusal of this package is an :class:`Nds3dError`."""


class Nds3dError(Exception):
    """A refusal, whose message names the cause and the way out."""


class InputError(Nds3dError):
    """A file or argument that cannot be used as given."""


class MissingInputError(InputError):
    """The model needs a band or a height that the files do not hold."""

    def __init__(self, message: str, bands: tuple[str, ...] = (), height: bool = False) -> None:
        super().__init__(message)
        self.bands = bands
        self.height = height


class StackedError(InputError):
    """Files of one layer that lie on top of one another."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause} Map them one at a time.")
        self.cause = cause


class BrokenTilesError(InputError):
    """A job that has mapped all that it could, but not these files.

    Attributes:
        faults: A message for each broken file.
    """

    def __init__(self, faults: list[str], mosaic: object) -> None:
        lines = "".join(f"\n  {fault}" for fault in faults)
        super().__init__(
            f"{mosaic} is written, but has no data for these files:{lines}\n"
            "Replace them, or take them away, and run the same command again."
        )
        self.faults = faults


class OutputError(Nds3dError):
    """A result that cannot be written, or that would replace a file."""


class CheckpointError(Nds3dError):
    """A checkpoint that is missing, damaged or from a newer release."""


class DamagedError(CheckpointError):
    """A checkpoint's file that is not as it was written."""

    def __init__(self, file: object, cause: str) -> None:
        super().__init__(f"{file} is damaged: {cause}")
        self.cause = cause


class HubError(CheckpointError):
    """The Hugging Face Hub cannot or must not do what was asked."""


class RecipeError(Nds3dError):
    """A recipe that is unknown or invalid."""


class DatasetError(Nds3dError):
    """A dataset folder that is incomplete or ambiguous."""

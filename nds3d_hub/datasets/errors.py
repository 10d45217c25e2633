"""The refusal that TorchGeo users expect for data that is not there."""

from torchgeo.datasets import DatasetNotFoundError as TorchGeoDatasetNotFoundError

from nds3d_hub.errors import DatasetError


class DatasetNotFoundError(DatasetError, TorchGeoDatasetNotFoundError):
    """A dataset, or one of its tiles or layers, is missing."""

    def __init__(self, message: str) -> None:
        FileNotFoundError.__init__(self, message)

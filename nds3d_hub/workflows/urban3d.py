"""Scoring predictions as the Urban 3D Challenge did."""

from pathlib import Path

from nds3d_hub.datasets import Urban3D
from nds3d_hub.evaluation.submission import Predictions
from nds3d_hub.evaluation.urban3d import ChallengeScore, score_buildings
from nds3d_hub.outputs import PathLike, reserved


def score_urban3d(
    root: PathLike,
    predictions: PathLike,
    *,
    split: str | None = None,
    city: str | None = None,
    large_uncertain: bool = False,
    submission: PathLike | None = None,
    overwrite: bool = False,
) -> ChallengeScore:
    """The building-level score of a folder of rasters, or of a submission file.

    Args:
        root: The Urban3D folder.
        predictions: A folder with ``{tile}.tif``, or a submission file.
        split: By default every tile.
        city: Only the tiles of this city.
        large_uncertain: Score as the final ranking did, on the sequestered tiles: an uncertain area
            may match many predictions, each by the share of it that lies inside.
        submission: Also write the predictions as a submission file.
        overwrite: Replace that file, if it exists.

    Returns:
        The mean F1 over tiles, and each tile's counts.

    Raises:
        InputError: If a tile has no prediction, or one of another size.
    """
    dataset = Urban3D(root, split, city=city, height=None)
    file = Path(submission).expanduser() if submission else None
    read = [predictions, *map(dataset.paths, ("RGB", "GTI", "GTL", "DSM"))]
    with reserved([file], overwrite, read):
        predicted = Predictions(Path(predictions).expanduser(), dataset.tiles)
        score = score_buildings(dataset, predicted, large_uncertain)
        if file:
            predicted.write_submission(file)
    return score

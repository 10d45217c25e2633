"""Scoring predictions as the Urban 3D Challenge did."""

from pathlib import Path

from nds3d_hub.datasets import Urban3D
from nds3d_hub.evaluation.submission import Predictions
from nds3d_hub.evaluation.urban3d import ChallengeScore, score_buildings
from nds3d_hub.outputs import PathLike, check_outputs


def score_urban3d(
    root: PathLike,
    predictions: PathLike,
    *,
    split: str | None = None,
    city: str | None = None,
    submission: PathLike | None = None,
    overwrite: bool = False,
) -> ChallengeScore:
    """The building-level score of a folder of rasters, or of a submission file.

    Args:
        submission: Also write the predictions as a submission file.
    """
    if submission:
        check_outputs([Path(submission)], overwrite, [Path(predictions)])
    dataset = Urban3D(root, split, city=city, height=None)
    predicted = Predictions(Path(predictions), dataset.tiles)
    score = score_buildings(dataset, predicted)
    if submission:
        predicted.write_submission(Path(submission))
    return score

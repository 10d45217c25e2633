"""From a model and labels to scores, and a report on them."""

from nds3d_hub.datasets import SceneDataset
from nds3d_hub.evaluation.evaluate import Evaluator, Scored, height_correlation
from nds3d_hub.hub.catalogue import suggesting_a_model
from nds3d_hub.hub.checkpoint import as_model
from nds3d_hub.inference.engine import Engine
from nds3d_hub.models import HubModel
from nds3d_hub.outputs import HTML, PathLike, check_outputs, check_writable, named_as, write_bytes
from nds3d_hub.report.overview import Overview
from nds3d_hub.report.page import evaluation_page
from nds3d_hub.spec import Score

SHOWN_TILES = 6


def evaluate(
    model: HubModel | PathLike,
    dataset: SceneDataset,
    *,
    erode: bool = True,
    match_colours: bool | None = None,
    report: PathLike | None = None,
    exact: bool = False,
    device: str | None = None,
    overwrite: bool = False,
) -> Score:
    """Score a model on a benchmark's tiles, or on a :class:`~nds3d_hub.datasets.City`.

    The model's spec decides bands, height and resolution, whatever the dataset was opened with.
    Classes are matched by name, and one that only one side has counts as the other's background.

    Args:
        erode: Leave class borders unscored, where the benchmark does so.
        match_colours: Take one colour match over all tiles. By default as the dataset says.
        report: Also write an HTML page with the maps, the errors and the scores.
        exact: Compute in float32, even where half precision is faster.
    """
    page = None if report is None else named_as(report, HTML)
    if page:
        check_outputs([page], overwrite)
        check_writable(page)
    engine = Engine(as_model(model), device, exact=exact)
    spec = engine.spec
    match_colours = dataset.match_colours if match_colours is None else match_colours
    overviews: dict[int, Overview] = {}

    def watch(scored: Scored) -> None:
        if scored.tile not in overviews and len(overviews) < SHOWN_TILES:
            overviews[scored.tile] = Overview(scored.scene, scored.grid, scored.extent)
        if scored.tile in overviews:
            overviews[scored.tile].add(scored.piece, scored.labels)

    with suggesting_a_model():
        evaluator = Evaluator(engine, dataset, dataset.view(spec, match_colours, erode), erode)
        score = evaluator.score(watch if page else None)
    if "relative_height" in spec.heads:
        correlation = height_correlation(engine, dataset, match_colours)
        score = score.model_copy(update={"height_correlation": correlation})
    if page:
        pictures = {dataset.tiles[tile]: each.picture for tile, each in overviews.items()}
        write_bytes(page, evaluation_page(spec, score, evaluator.legend.colours, pictures))
    return score

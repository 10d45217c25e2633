"""Schmitz et al.: height as an input or as a second task, by weight decay and loss weight."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from nds3d_hub.datasets.selection import open_selection
from nds3d_hub.errors import InputError
from nds3d_hub.workflows.evaluate import evaluate
from nds3d_hub.workflows.studies.runner import Report, Row, Study, Trial, markdown

NAME = "multitask"


def _measure(trial: Trial, study: Study, folder: Path) -> list[Row]:
    recipe = trial.recipe
    dataset = open_selection(recipe.test[0], study.root, like=recipe.inputs)
    score = evaluate(trial.model(study, folder), dataset, device=study.device)
    return [{"accuracy": score.overall_accuracy, "height_correlation": score.height_correlation}]


def multitask(
    study: Study,
    loss_weights: Sequence[float] | None = None,
    decays: Sequence[float] | None = None,
) -> Report:
    """Train cells of the paper's table, by default all 28, and score them in the training city.

    Args:
        loss_weights: Only these for the multi-task model, beside the two that have one task.
        decays: Only these weight decays.
    """
    cells = pd.read_csv(Path(__file__).with_name("schmitz.csv"))
    weights = pd.to_numeric(cells["setting"].str.removeprefix("w "), errors="coerce")
    for column, chosen in ((weights, loss_weights), (cells["weight_decay"], decays)):
        known = sorted(column.dropna().unique())
        if not set(chosen or ()) <= set(known):
            raise InputError(f"The paper's table has only {', '.join(map('{:g}'.format, known))}.")
        cells = cells[(column.isna() | column.isin(chosen or known))[cells.index]]
    trials = []
    for cell in cells.to_dict("records"):
        setting = cell["setting"]
        changes = study.changes | {"network.weight_decay": cell["weight_decay"]}
        name = f"fcdensenet56-isprs-{setting}"
        if setting.startswith("w "):
            name = "fcdensenet56-multitask-isprs-irrg"
            changes["network.loss_weight"] = float(setting.removeprefix("w "))
        labels = {str(key): value for key, value in cell.items()}
        trials.append(Trial(_measure, name + "-paper" * study.paper, labels, changes))
    rows = study.run(NAME, trials)

    texts = rows["accuracy"].map("{:.4f}".format) + rows["paper"].map(" ({:.4f})".format)
    wide = rows.assign(cell=texts).pivot(index="weight_decay", columns="setting", values="cell")
    wide = wide.rename(index="{:g}".format).reset_index()
    summary = f"Overall accuracy, with the paper's in brackets.\n\n{markdown(wide)}"

    figure = Figure((10, 3.8), layout="constrained")
    axes = figure.subplots(1, 2, sharey=True)
    for axis, column, title in zip(
        axes, ("accuracy", "paper"), ("Here", "Schmitz et al."), strict=True
    ):
        for decay, line in rows.groupby("weight_decay"):
            axis.plot(line["setting"], line[column], "o", label=f"{decay:g}")
        axis.set_title(title)
        axis.grid(alpha=0.3)
    axes[0].set_ylabel("Overall accuracy")
    axes[1].legend(title="Weight decay", frameon=False)
    return study.report(NAME, rows, summary, figure)

"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option


def _layer(text: str) -> Any:
    return Option(help=f"{text} A file or a folder of tiles; repeat it for several.")


Model = Annotated[str, Argument(help="A name from `nds3d list`, or a checkpoint's folder.")]
Image = Annotated[list[Path] | None, _layer("The orthophoto.")]
Dsm = Annotated[list[Path] | None, _layer("The surface model. Alone, the terrain is estimated.")]
Dtm = Annotated[list[Path] | None, _layer("The terrain model.")]
Ndsm = Annotated[list[Path] | None, _layer("The height above ground.")]
Bands = Annotated[
    str | None, Option(help="Every band of the image in its order, such as red,green,blue,nir.")
]
Gsd = Annotated[float | None, Option(help="The pixel size in metres, for files without a CRS.")]
HeightUnit = Annotated[
    str | None, Option(help="m, dm, cm, ft, us-ft or metres per unit, for files that do not say.")
]
MatchColours = Annotated[bool, Option(help="Match the colours to those of the training data.")]
Root = Annotated[Path, Option(help="The dataset's folder, or one with a folder for each dataset.")]
Split = Annotated[str | None, Option(help="The dataset's split.")]
City = Annotated[str | None, Option(help="For Urban3D: Jacksonville, Tampa or Richmond.")]
Settings = Annotated[
    list[str] | None,
    Option("--set", help="Change a recipe's setting, such as network.steps=100. Repeatable."),
]
Device = Annotated[
    str | None, Option(help="cpu, cuda, cuda:1, ... By default a GPU if there is one.")
]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace existing outputs.")]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]

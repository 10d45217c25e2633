"""A first map, of a generated town."""

from pathlib import Path

from nds3d_hub.geo.town import BANDS, generate_town
from nds3d_hub.outputs import PathLike, check_outputs, staged
from nds3d_hub.workflows.predict import Prediction, predict

MODEL = "segnet-lite-isprs-ndsm-irrg"


def demo(out: PathLike, device: str | None = None, overwrite: bool = False) -> Prediction:
    """Write a generated image and DSM to the folder ``out``, and map them as a user would."""
    names = ("generated-image.tif", "generated-dsm.tif", "classes.tif", "preview.png")
    image, dsm, classes, preview = paths = [Path(out, name).expanduser() for name in names]
    check_outputs(paths, overwrite)
    town = generate_town()
    with staged(image) as image_draft, staged(dsm) as dsm_draft:
        town.write(image_draft, town.image, BANDS)
        town.write(dsm_draft, town.dsm)
    return predict(
        MODEL,
        image=image,
        dsm=dsm,
        out=classes,
        preview=preview,
        device=device,
        overwrite=overwrite,
    )

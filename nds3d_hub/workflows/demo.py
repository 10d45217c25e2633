"""A first map, of a generated town."""

import io
from pathlib import Path

import geopandas as gpd
from rasterio.features import shapes
from shapely.geometry import shape

from nds3d_hub.outputs import PathLike, check_outputs, staged
from nds3d_hub.town import BANDS, BUILDING, Town, generate_town
from nds3d_hub.workflows.predict import Prediction, predict


def some_footprints(town: Town) -> gpd.GeoDataFrame:
    """Two houses in three, as someone who stopped labelling would leave them."""
    mask = town.labels == BUILDING
    houses = [shape(outline) for outline, _ in shapes(town.labels, mask, transform=town.transform)]
    kept = [house.simplify(0.3) for number, house in enumerate(houses) if number % 3]
    return gpd.GeoDataFrame(geometry=kept, crs=town.crs)


def demo(out: PathLike, device: str | None = None, overwrite: bool = False) -> Prediction:
    """Write a generated image, DSM and footprints to the folder ``out``, and map the town."""
    inputs = [
        Path(out, f"generated-{n}").expanduser()
        for n in ("image.tif", "dsm.tif", "footprints.gpkg")
    ]
    names = ("classes.tif", "preview.png", "buildings.gpkg", "report.html")
    classes, preview, buildings, report = outputs = [Path(out, name).expanduser() for name in names]
    check_outputs(inputs + outputs, overwrite)
    town = generate_town()
    with staged(inputs[0]) as image, staged(inputs[1]) as dsm, staged(inputs[2]) as footprints:
        town.write(image, town.image, BANDS)
        town.write(dsm, town.dsm)
        content = io.BytesIO()  # pyogrio would cut the user's path at ! or ;
        some_footprints(town).to_file(content, driver="GPKG", layer="footprints")
        footprints.write_bytes(content.getvalue())
    return predict(
        image=inputs[0],
        dsm=inputs[1],
        out=classes,
        preview=preview,
        buildings=buildings,
        report=report,
        device=device,
        overwrite=overwrite,
    )

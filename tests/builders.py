"""Generated rasters, datasets in the official layouts, and untrained checkpoints."""

import re
from functools import cache
from pathlib import Path

import geopandas as gpd
import numpy as np
import rasterio
import rasterio.features
import shapely
import torch
from affine import Affine

from nds3d_hub.hub import checkpoint
from nds3d_hub.models import build, create_model
from nds3d_hub.spec import Basis
from nds3d_hub.town import generate_town

DOCS = Path(__file__).parents[1] / "docs"
LITE = "segnet-lite-isprs-ndsm-irrg"
IRRG = ("nir", "red", "green")
CLASSES = ("impervious surface", "building", "low vegetation", "tree", "car", "clutter")
COLOURS = np.array(
    [(255, 255, 255), (0, 0, 255), (0, 255, 255), (0, 255, 0), (255, 255, 0), (255, 0, 0)], np.uint8
)
UTM = "EPSG:25832"
ORIGIN = Affine(0.27, 0, 500_000, 0, -0.27, 5_420_000)
DRIVERS = {".tif": "GTiff", ".jpg": "JPEG", ".png": "PNG"}

town = cache(generate_town)


def write(path, values, transform=ORIGIN, crs=UTM, *, mask=None, edit=None, **profile):
    """Save an array. ``edit`` holds attributes to set on the open file, such as scales."""
    values = np.asarray(values)
    values = values[None] if values.ndim == 2 else values
    count, height, width = values.shape
    path.parent.mkdir(parents=True, exist_ok=True)
    driver = DRIVERS[path.suffix]
    with rasterio.open(
        path, "w", driver, width, height, count, crs, transform, values.dtype, **profile
    ) as file:
        for name, value in (edit or {}).items():
            setattr(file, name, value)
        file.write(values)
        if mask is not None:
            file.write_mask(mask)
    return path


def read(path):
    with rasterio.open(path) as file:
        return file.read().squeeze()


def painted(labels):
    return COLOURS[labels].transpose(2, 0, 1)


def vaihingen_town(area, gsd_m=0.09):
    return town(144 + area, 160, gsd_m, area)


def make_vaihingen(root, areas=(1, 3, 5, 11), gsd_m=0.09):
    """No CRS, labels without georeferencing and named like the images, and the stray area 9."""
    folder = root / "ISPRS_semantic_labeling_Vaihingen"
    transform = Affine(gsd_m, 0, 497_000, 0, -gsd_m, 5_419_000)
    for area in areas:
        scene, name = vaihingen_town(area, gsd_m), f"top_mosaic_09cm_area{area}.tif"
        write(folder / "top" / name, scene.image[:3], transform, None)
        write(folder / f"dsm/dsm_09cm_matching_area{area}.tif", scene.dsm, transform, None)
        write(root / name, painted(scene.labels), None, None)
        if area % 2:
            write(folder / "gts_for_participants" / name, painted(scene.labels), None, None)
    stray = folder / "eroded/top_mosaic_09cm_area9_noBoundary.tif"
    write(stray, np.zeros((3, 8, 8), np.uint8), None, None)
    return root


def potsdam_town(tile, gsd_m=0.05):
    return town(192, 192, gsd_m, int(tile.replace("_", "")))


def make_potsdam(root, tiles=("2_10", "3_13", "6_7"), products=("RGBIR",), gsd_m=0.05):
    """Padded height names, 3_13's narrow height, 6_7's colours, and NIR tagged as alpha."""
    for number, tile in enumerate(tiles):
        scene = potsdam_town(tile, gsd_m)
        place = Affine(gsd_m, 0, 367_000 + 300 * number, 0, -gsd_m, 5_808_000), "EPSG:32633"
        if "RGBIR" in products:
            path = root / f"4_Ortho_RGBIR/top_potsdam_{tile}_RGBIR.tif"
            write(path, scene.image[[1, 2, 3, 0]], *place)
        if "IRRG" in products:
            write(
                root / f"3_Ortho_IRRG/top_potsdam_{tile}_IRRG.tif", scene.image[[0, 2, 3]], *place
            )
        padded = "dsm_potsdam_{:0>2}_{:0>2}".format(*tile.split("_"))
        width = -1 if tile == "3_13" else None
        write(root / f"1_DSM/{padded}.tif", scene.dsm[:, :width], *place)
        decimetres = ((scene.dsm - scene.dtm) * 10).clip(0, 255).round().astype(np.uint8)
        stem = root / "1_DSM_normalisation" / f"{padded}_normalized"
        write(
            stem.with_name(f"{stem.name}_lastools.jpg"),
            decimetres[:, :width],
            None,
            None,
            quality=100,
        )
        stem.with_name(f"{stem.name}_ownapproach.jpg").touch()
        labels = painted(scene.labels)
        labels = labels.clip(3, 252) if tile == "6_7" else labels
        write(root / f"5_Labels_all/top_potsdam_{tile}_label.tif", labels, None, None)
    return root


URBAN3D_TILES = {
    "JAX_Tile_000": "01-Provisional_Train",
    "TAM_Tile_001": "01-Provisional_Train",
    "JAX_Tile_002": "02-Provisional_Test",
    "RIC_Tile_003": "03-Sequestered_Test",
}


def urban3d_town(tile):
    return town(96, 96, 0.5, int(tile[-3:]))


def make_urban3d(root):
    """Heights below 0 with a hole, an uncertain strip, and both ways of filing a tile."""
    from scipy import ndimage

    for tile, split in URBAN3D_TILES.items():
        scene = urban3d_town(tile)
        dsm = scene.dsm - 275
        dsm[40:44, 40:44] = -32767
        codes = np.where(scene.labels == 1, 6, 2).astype(np.uint8)
        codes[:4] = 65
        layers = {
            "RGB": scene.image[1:],
            "DSM": dsm,
            "DTM": scene.dtm - 275,
            "GTL": codes,
            "GTI": ndimage.label(scene.labels == 1)[0].astype(np.uint16),
        }
        for ending, values in layers.items():
            folder = "" if tile.startswith("RIC") else "GT" if "GT" in ending else "Inputs"
            nodata = -32767 if ending in ("DSM", "DTM") else None
            path = root / split / folder / f"{tile}_{ending}.tif"
            write(path, values, scene.transform, "EPSG:32617", nodata=nodata)
    return root


FLAIR_PATCHES = {
    "flair_aerial_train/D034_2021/Z0_UU": (1, 2),
    **{f"flair_aerial_train/D034_2021/Z{n}_UU": (n + 2,) for n in range(1, 5)},
    "flair_aerial_test/D034_2021/Z5_UU": (7, 8),
}
FLAIR_CODES = np.array([3, 1, 10, 7, 19], np.uint8)


def flair_town(number):
    return town(160, 160, 0.2, number)


def make_flair(root):
    """Images and masks under two roots, and masks that name a local CRS."""
    for zone, numbers in FLAIR_PATCHES.items():
        for number in numbers:
            scene = flair_town(number)
            place = Affine(0.2, 0, 700_000 + 200 * number, 0, -0.2, 6_280_000)
            steps = ((scene.dsm - scene.dtm) * 5).clip(0, 255).round().astype(np.uint8)
            image = np.concatenate([scene.image[[1, 2, 3, 0]], steps[None]])
            write(root / zone / f"img/IMG_{number:06}.tif", image, place, "EPSG:2154")
            path = root / zone.replace("aerial", "labels") / f"msk/MSK_{number:06}.tif"
            write(path, FLAIR_CODES[scene.labels], place, 'LOCAL_CS["Lambert-93",UNIT["metre",1]]')
    return root


def houses(scene, transform=ORIGIN):
    """The town's buildings as polygons."""
    found = rasterio.features.shapes(scene.labels, scene.labels == 1, transform=transform)
    return gpd.GeoDataFrame(geometry=[shapely.geometry.shape(each) for each, _ in found], crs=UTM)


def examples(page, language):
    """The code blocks of a page of the manual."""
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def untrained(folder, architecture="segnet-lite", bands=IRRG, height="ndsm", **fields):
    """Save a checkpoint with random weights."""
    fields = {"name": "untrained", "class_colours": COLOURS.tolist()} | fields
    options = {"classes": CLASSES, "encoder": fields.pop("encoder", None), "window_px": 64}
    options |= {key: fields.pop(key) for key in ("heads", "optional") if key in fields}
    spec = create_model(architecture, bands=bands, height=height, gsd=0.27, **options).spec
    if architecture == "svm5x5":
        fields["basis"] = Basis(size=8, holds_training_pixels=False)
    torch.manual_seed(0)
    model = build(spec.changed(**fields))
    if architecture == "svm5x5":
        model.basis.normal_()
        model.weights.normal_()
        model.gamma.fill_(0.01)
    checkpoint.save(model, folder)
    return folder

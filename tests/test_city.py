"""Labels as people save them."""

import json
import shutil
from pathlib import Path

import builders
import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from builders import CLASSES, IRRG, ORIGIN, UTM, Affine, houses, painted, write
from rasterio.features import rasterize, shapes
from scipy import ndimage

import nds3d_hub
from nds3d_hub.datasets import City
from nds3d_hub.errors import InputError

DRIVERS = {"a.gdb": "OpenFileGDB", "a.kml": "KML"}


@pytest.fixture
def city(clean):
    return lambda labels, **options: City(clean.image, labels, ndsm=clean.ndsm, **options)


def mask(dataset):
    return dataset[0]["mask"].numpy()


def burnt(frame, town):
    return rasterize(frame.geometry, town.labels.shape, transform=ORIGIN).astype(bool)


def at(left, top, right, bottom):
    """A rectangle, in pixels of the town."""
    return shapely.box(*ORIGIN @ (left, bottom), *ORIGIN @ (right, top))


@pytest.mark.parametrize(
    ("name", "crs"),
    [
        ("a.gpkg", UTM),
        ("a.shp", "EPSG:31467"),
        ("a.geojson", "EPSG:4326"),
        ("a.kml", "EPSG:4326"),
        ("a.gdb", UTM),
    ],
)
def test_footprints_in_any_format_and_crs(name, crs, city, town, tmp_path):
    houses(town).to_crs(crs).to_file(tmp_path / name, DRIVERS.get(name))
    dataset = city(tmp_path / name, labelled_area="all")
    assert dataset.classes == ("background", "building")
    np.testing.assert_array_equal(mask(dataset), town.labels == 1)


@pytest.mark.parametrize("name", ["a.shp", "a.gpkg", "a.gdb"])
def test_a_zipped_folder(name, city, town, tmp_path):
    (tmp_path / "download").mkdir()
    houses(town).to_file(tmp_path / "download" / name, DRIVERS.get(name))
    (tmp_path / "download" / f"._{name}").write_text("What macOS adds")
    (tmp_path / "download" / "metadata.json").write_text("{}")
    archive = shutil.make_archive(tmp_path / "labels", "zip", tmp_path, "download")
    np.testing.assert_array_equal(mask(city(archive, labelled_area="all")), town.labels == 1)


def test_layers_of_one_name_in_an_archive_are_told_apart(city, town, tmp_path):
    for year, frame in {"2019": houses(town)[:1], "2024": houses(town)}.items():
        (tmp_path / "all" / year).mkdir(parents=True)
        frame.to_file(tmp_path / "all" / year / "a.shp")
    archive = shutil.make_archive(tmp_path / "labels", "zip", tmp_path / "all")
    with pytest.raises(InputError, match=r"2019/a.shp:a, 2024/a.shp:a"):
        city(archive)
    np.testing.assert_array_equal(mask(city(archive, layer="2024/a.shp:a")) == 1, town.labels == 1)


@pytest.mark.parametrize("name", ["new!a.gpkg", "a.gpkg;2.gpkg", "!GIS/a.shp", "#1 [a]/a?.geojson"])
def test_punctuation_in_a_name_opens_no_other_file(name, city, town, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    houses(town)[:1].to_file("a.gpkg")
    Path(name).parent.mkdir(exist_ok=True)
    houses(town).to_file(f"draft{Path(name).suffix}")
    for part in Path().glob("draft.*"):
        part.rename(Path(name).with_suffix(part.suffix))
    np.testing.assert_array_equal(mask(city(name, labelled_area="all")), town.labels == 1)


def test_labels_that_are_no_files(city, town, clean, tmp_path):
    outlines = houses(town).geometry
    labels = mask(city(outlines, labelled_area=gpd.GeoSeries([at(0, 0, 288, 256)], crs=UTM)))
    np.testing.assert_array_equal(labels, town.labels == 1)
    for wrong in (outlines[0], [outlines, clean.ndsm]):
        with pytest.raises(InputError, match="GeoDataFrame"):
            city(wrong)
    with pytest.raises(InputError, match="GeoDataFrame"):
        city(outlines, labelled_area=outlines[0])
    (tmp_path / "a.dxf").touch()
    with pytest.raises(InputError, match="Save it as a GeoPackage"):
        city(tmp_path / "a.dxf")


def test_polygons_that_do_not_say_their_crs(city, town, tmp_path):
    houses(town).to_file(tmp_path / "a.shp")
    (tmp_path / "a.prj").unlink()
    (tmp_path / "a.geojson").write_text(json.dumps(houses(town).__geo_interface__))
    for name in ("a.shp", "a.geojson"):
        np.testing.assert_array_equal(
            mask(city(tmp_path / name, labelled_area="all")), town.labels == 1
        )


def test_odd_geometries(city, town, tmp_path):
    bow_tie = shapely.Polygon([ORIGIN @ p for p in [(100, 0), (140, 40), (140, 0), (100, 40)]])
    overlapping = shapely.MultiPolygon([at(0, 0, 20, 20), at(10, 10, 30, 30)])
    mixed = shapely.GeometryCollection(
        [shapely.MultiPolygon([at(50, 50, 60, 60)]), bow_tie.exterior]
    )
    raised = shapely.force_3d(at(200, 200, 210, 210), 5)
    odd = [
        None,
        shapely.Polygon(),
        shapely.Point(ORIGIN @ (5, 90)),
        bow_tie,
        overlapping,
        mixed,
        raised,
    ]
    gpd.GeoDataFrame(geometry=odd, crs=UTM).to_file(tmp_path / "a.gpkg")
    labels = mask(city(tmp_path / "a.gpkg", labelled_area="all"))
    assert labels[:30, :30].sum() == 400 + 400 - 100
    assert labels[:40, 100:140].sum() == pytest.approx(800, abs=45)
    assert labels[40:].sum() == 100 + 100


@pytest.mark.parametrize("height", [True, False])
def test_unlabelled_houses_are_not_background(height, clean, town):
    some = houses(town)[::2]
    labels = mask(City(clean.image, some, ndsm=clean.ndsm if height else None))
    np.testing.assert_array_equal(labels == 1, burnt(some, town))
    assert (labels[(town.labels == 1) & (labels != 1)] == 0).mean() < (0.03 if height else 0.1)
    assert (labels[town.labels == 2] == 0).mean() > 0.7
    assert (labels[town.labels == 3] == 0).mean() > 0.7
    if height:
        assert (labels[town.labels == 0] == 0).mean() > 0.8


def test_background_ends_50_m_from_a_footprint(city):
    labels = mask(city(gpd.GeoDataFrame(geometry=[at(0, 0, 20, 20)], crs=UTM)))
    away_m = ndimage.distance_transform_edt(labels != 1) * 0.27
    assert away_m[labels == 0].max() == pytest.approx(50, abs=1)


def test_a_labelled_area_from_a_file_or_a_layer(city, town, tmp_path):
    area = gpd.GeoDataFrame(geometry=[at(0, 0, 100, 256)], crs=UTM).to_crs(4326)
    area.to_file(tmp_path / "area.geojson")
    houses(town).to_file(tmp_path / "a.gpkg", layer="houses")
    expected = np.where(np.arange(288) < 100, town.labels == 1, 255)
    given = city(tmp_path / "a.gpkg", labelled_area=tmp_path / "area.geojson")
    np.testing.assert_array_equal(mask(given), expected)
    area.to_file(tmp_path / "a.gpkg", layer="Labelled Area")
    np.testing.assert_array_equal(mask(city(tmp_path / "a.gpkg")), expected)


def test_several_layers(city, town, tmp_path):
    path = tmp_path / "a.gpkg"
    gpd.GeoDataFrame(geometry=[shapely.Point(ORIGIN @ (1, 1))], crs=UTM).to_file(
        path, layer="wells"
    )
    houses(town).to_file(path, layer="Buildings")
    assert city(path).classes == ("background", "building")
    gpd.GeoDataFrame(geometry=[at(0, 0, 9, 9)], crs=UTM).to_file(path, layer="ponds")
    with pytest.raises(InputError, match=r"Buildings, ponds.*--layer"):
        city(path)
    np.testing.assert_array_equal(mask(city(path, layer="buildings")) == 1, town.labels == 1)
    assert city(path, layer="buildings,ponds").classes == ("building", "ponds")


def test_a_class_column_in_any_spelling(city, town, tmp_path):
    spellings = [
        ["Impervious Surface", "impervious_surface "],
        ["Buildings", " BUILDING"],
        ["low  vegetation", "LowVegetation"],
        ["Tree", "tree"],
        ["car", "Car"],
    ]
    found = list(shapes(town.labels, transform=ORIGIN))
    names = [spellings[int(value)][i % 2] for i, (_, value) in enumerate(found)]
    geometry = [shapely.geometry.shape(each) for each, _ in found]
    gpd.GeoDataFrame({"Nutzung": names}, geometry=geometry, crs=UTM).to_file(tmp_path / "a.gpkg")
    dataset = city(tmp_path / "a.gpkg")
    assert sorted(dataset.classes) == sorted(CLASSES[:5])
    np.testing.assert_array_equal(
        np.array(dataset.classes)[mask(dataset)], np.array(CLASSES)[town.labels]
    )
    with pytest.raises(InputError, match=r"no column kind.*Nutzung"):
        city(tmp_path / "a.gpkg", class_column="kind")


def test_numbers_gaps_and_overlaps_in_a_class_column(city):
    geometry = [at(10, 10, 20, 20), at(0, 0, 50, 50), at(60, 0, 70, 10)]
    frame = gpd.GeoDataFrame({"CLASS": [10, 2, None]}, geometry=geometry, crs=UTM)
    dataset = city(frame, classes={2: "park", 10: "pond"}, labelled_area="all")
    assert dataset.classes == ("background", "park", "pond")
    assert mask(dataset)[[15, 5, 5, 99], [15, 5, 65, 99]].tolist() == [2, 1, 255, 0]


def test_kinds_of_building_are_footprints(city, town):
    frame = houses(town)
    frame["class"] = pd.Series(["house", "garage", None] * 99)[: len(frame)]
    assert city(frame).classes == ("background", "building")
    assert city(frame, class_column="class").classes == ("garage", "house")


def test_label_rasters(city, town, tmp_path):
    def opened(values, options=None, **profile):
        return city(
            write(tmp_path / f"{len(list(tmp_path.iterdir()))}.tif", values, **profile),
            **options or {},
        )

    built = (town.labels == 1).astype(np.uint8)
    for dataset in (opened(built), opened(built * 255), opened(np.stack([built * 255] * 3))):
        assert dataset.classes == ("background", "building")
        np.testing.assert_array_equal(mask(dataset), built)
    np.testing.assert_array_equal(mask(opened(built, {"labelled_area": "all"}, nodata=0)), built)
    np.testing.assert_array_equal(mask(opened(painted(town.labels))), town.labels)
    names = {"classes": "100=a,200=b,300=c,400=d"}
    coded = opened(town.labels.astype(np.float32) * 100 + 100, names, nodata=500)
    np.testing.assert_array_equal(mask(coded), np.where(town.labels == 4, 255, town.labels))
    with pytest.raises(InputError, match="holds 2, 3, 4, and nothing says"):
        opened(town.labels, {"classes": ["road", "house"]})
    with pytest.raises(InputError, match="does not hold class numbers"):
        opened(town.dsm)
    with pytest.raises(InputError, match="does not hold class numbers or colours"):
        opened(town.image[:3])


def test_a_map_of_ours_serves_as_labels(city, lite, clean, tmp_path):
    nds3d_hub.predict(lite, image=clean.image, ndsm=clean.ndsm, out=tmp_path / "c.tif")
    assert city(tmp_path / "c.tif").classes == CLASSES
    score = nds3d_hub.evaluate(lite, city(tmp_path / "c.tif"))
    assert (score.overall_accuracy, score.buildings.f1) == (1, 1)


def test_labels_that_cannot_be_used(city, town, tmp_path):
    houses(town).translate(5000).to_file(tmp_path / "far.gpkg")
    houses(town).set_crs(32633, allow_override=True).to_file(tmp_path / "zone.gpkg")
    write(tmp_path / "far.tif", town.labels, Affine.translation(5000, 0) @ ORIGIN)
    for name in ("far.gpkg", "zone.gpkg", "far.tif"):
        with pytest.raises(InputError, match=f"{name}.* do not overlap"):
            city(tmp_path / name)
    gpd.GeoSeries([shapely.Point(0, 0)], crs=UTM).to_file(tmp_path / "points.gpkg")
    with pytest.raises(InputError, match="holds no polygons"):
        city(tmp_path / "points.gpkg")
    (tmp_path / "cut.gpkg").write_bytes((tmp_path / "far.gpkg").read_bytes()[:3000])
    with pytest.raises(InputError, match=r"cut\.gpkg cannot be read"):
        city(tmp_path / "cut.gpkg")


def test_files_without_a_place_are_paired(tmp_path):
    towns = [builders.town(64, 64, seed=seed) for seed in (1, 2)]
    images = [write(tmp_path / f"i{n}.tif", t.image[:3], crs=None) for n, t in enumerate(towns)]
    labels = [
        write(tmp_path / f"l{n}.tif", painted(t.labels), None, None) for n, t in enumerate(towns)
    ]
    dataset = City(images, labels, bands=IRRG)
    np.testing.assert_array_equal(dataset[1]["mask"], towns[1].labels)
    with pytest.raises(InputError, match="as a list in one order"):
        City(images, labels[0], bands=IRRG)


def test_the_score_of_a_city(nds3d, lite, clean, town, tmp_path):
    """Each true building but two, one invented, and one moved too far to match."""
    files = {"image": clean.image, "ndsm": clean.ndsm}
    nds3d_hub.predict(lite, **files, out=tmp_path / "c.tif")
    predicted = builders.read(tmp_path / "c.tif") == 1
    numbers, _ = ndimage.label(predicted)
    sizes = np.bincount(numbers.ravel())[1:] * 0.27**2
    large = np.flatnonzero(sizes >= 4) + 1
    true = np.isin(numbers, large[2:])
    true[
        (numbers == large[2])
        & (
            np.cumsum(numbers == large[2]).reshape(true.shape)
            > 0.45 * sizes[large[2] - 1] / 0.27**2
        )
    ] = False
    free = ndimage.distance_transform_edt(np.pad(~predicted, 1))[1:-1, 1:-1]
    row, column = np.unravel_index(free.argmax(), free.shape)
    true[row - 5 : row + 5, column - 5 : column + 5] = True
    labels = write(tmp_path / "l.tif", true.astype(np.uint8))
    options = [f"--{name}={path}" for name, path in files.items()]
    score = json.loads(nds3d("evaluate", builders.LITE, *options, "--labels", labels, "--json").out)
    count = len(large)
    assert score["buildings"] == pytest.approx(
        {
            "matched": count - 3,
            "predicted": count,
            "true": count - 1,
            "precision": (count - 3) / count,
            "recall": (count - 3) / (count - 1),
            "f1": 2 * (count - 3) / (2 * count - 1),
        }
    )
    assert score["classes"]["building"]["iou"] == pytest.approx(
        (true & predicted).sum() / (true | predicted).sum()
    )
    assert "count as background" in score["protocol"]["notes"][0]


def test_a_height_that_covers_half_is_named_once(clean, town, lite, tmp_path, caplog):
    half = write(tmp_path / "half.tif", (town.dsm - town.dtm)[:, :144])
    City(clean.image, houses(town), ndsm=half, like=lite.spec)
    assert caplog.text.count("covers 50 %") == 1

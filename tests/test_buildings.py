import sqlite3
from contextlib import closing
from pathlib import Path

import builders
import geopandas as gpd
import numpy as np
import pytest
import shapely
from builders import IRRG, ORIGIN, Affine, read, write
from hypothesis import given
from hypothesis import strategies as st
from rasterio.crs import CRS
from rasterio.features import rasterize
from scipy import ndimage

import nds3d_hub
from nds3d_hub.errors import InputError
from nds3d_hub.geo.grid import Grid
from nds3d_hub.inference.buildings import BuildingWriter
from nds3d_hub.inference.pieces import Piece
from nds3d_hub.inference.tracing import Tracer


@given(st.integers(0, 1000), st.integers(3, 40), st.floats(0.3, 0.7))
def test_tracing_does_not_depend_on_the_pieces(seed, size_px, density):
    rng = np.random.default_rng(seed)
    mask, heights = rng.random((24, 30)) < density, rng.integers(0, 200, (24, 30)) * 0.05
    grid = Grid(None, Affine(1, 0, 0, 0, -1, 0), *mask.shape)
    tracer, found = Tracer(grid), []
    for box in grid.box.tiles(size_px):
        window = box.within(grid.box)
        found += tracer.add(box, mask[window], box.top, heights[window], heights[window])
    found += tracer.finish()
    numbers, count = ndimage.label(mask)
    roofs = [heights[numbers == n] for n in range(1, count + 1) if (numbers == n).sum() >= 4]
    expected = [(len(h), h.sum(), np.quantile(h, 0.5, method="inverted_cdf")) for h in roofs]
    measured = [(b.outline.area, b.confidence, b.height_m(0.5)) for b in found]
    np.testing.assert_allclose(
        sorted(np.round(measured, 4).tolist()), sorted(np.round(expected, 4).tolist())
    )


def test_only_buildings_on_open_borders_are_held():
    tracer = Tracer(grid := Grid(None, Affine(1, 0, 0, 0, -1, 0), 1000, 40))
    mask = (np.indices(grid.shape) % 10 < 7).all(axis=0)
    given_early = sum(
        len(tracer.add(b, mask[b.within(grid.box)], b.top)) for b in grid.box.tiles(25)
    )
    assert (given_early + len(rest := tracer.finish()), len(rest) <= 12) == (400, True)


@pytest.mark.parametrize("size_px", [17, 200])
def test_a_ragged_mask_gives_valid_polygons(size_px, tmp_path):
    mask = np.random.default_rng(0).random((120, 120)) < 0.62
    grid = Grid(CRS.from_epsg(4326), Affine(7e-6, 1e-6, 9.1, 1e-6, -5e-6, 48.7), *mask.shape)
    writer = BuildingWriter(tmp_path / "b.gpkg", grid, 1, None)
    for box in grid.box.tiles(size_px):
        part = mask[box.within(grid.box)]
        writer.add(Piece(box, part.astype(np.uint8), part * 0.75, None, {}, box.top))
    writer.close()
    found = gpd.read_file(tmp_path / "b.gpkg")
    assert found.is_valid.all()
    assert set(found.geom_type) == {"Polygon"}
    assert set(found.confidence) == {0.75}
    assert found.height_top_m.isna().all()
    np.testing.assert_allclose(found.area_m2, found.to_crs(32632).area, rtol=0.01)


@pytest.mark.parametrize("name", [builders.LITE, "segnet-lite-isprs-irrg"])
def test_buildings_agree_with_the_rasters(name, tmp_path):
    """In feet, and wider than a tile."""
    town, foot = builders.town(200, 1500), 1200 / 3937
    place = Affine(0.27 / foot, 0, 1_000_000, 0, -0.27 / foot, 200_000), "EPSG:2263"
    heights = (town.dsm - town.dtm).clip(0)
    result = nds3d_hub.predict(
        name,
        image=write(tmp_path / "i.tif", town.image[:3], *place),
        bands=IRRG,
        ndsm=write(tmp_path / "h.tif", heights / foot, *place),
        height_unit="us-ft",
        out=tmp_path / "c.tif",
        probabilities=tmp_path / "p.tif",
        buildings=tmp_path / "b.gpkg",
    )
    found = gpd.read_file(tmp_path / "b.gpkg")
    numbers, _ = ndimage.label(read(tmp_path / "c.tif") == 1)
    areas = np.bincount(numbers.ravel()) * 0.27**2
    assert (found.crs, len(found)) == ("EPSG:2263", (areas[1:] >= 4).sum())
    assert result.buildings == len(found) > 10
    assert found.is_valid.all()
    large, probability = found[found.area_m2 > 40], read(tmp_path / "p.tif")[1]
    assert shapely.get_num_coordinates(large.geometry).mean() < 40
    for building in large.itertuples():
        inside = rasterize([building.geometry], numbers.shape, transform=place[0]) > 0
        own = numbers == np.bincount(numbers[inside]).argmax()
        assert building.area_m2 == pytest.approx(own.sum() * 0.27**2, rel=0.15)
        assert building.height_median_m == pytest.approx(np.median(heights[own]), abs=0.1)
        assert building.height_top_m == pytest.approx(np.quantile(heights[own], 0.99), abs=0.2)
        assert building.confidence == pytest.approx(probability[own].mean(), abs=0.001)


@pytest.mark.parametrize("name", ["new!b.gpkg", "b.gpkg;2.gpkg", "!maps/b.gpkg"])
def test_punctuation_in_a_name_replaces_no_other_file(name, lite, clean, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    builders.houses(builders.town(256, 288))[:1].to_file("b.gpkg")
    precious = Path("b.gpkg").read_bytes()
    files = {"image": clean.image, "ndsm": clean.ndsm, "out": f"{name}.tif"}
    result = nds3d_hub.predict(lite, **files, buildings=name)
    assert len(gpd.read_file(Path(name).rename("plain.gpkg"))) == result.buildings > 1
    assert Path("b.gpkg").read_bytes() == precious


def test_the_journal_of_a_replaced_file_is_not_applied_to_the_new_one(lite, clean, tmp_path):
    """A GIS that has a GeoPackage open keeps its edits in a journal beside it."""
    path = tmp_path / "b.gpkg"
    files = {"image": clean.image, "ndsm": clean.ndsm, "out": tmp_path / "c.tif", "buildings": path}
    nds3d_hub.predict(lite, **files)
    with closing(sqlite3.connect(path, isolation_level=None)) as gis:
        gis.execute("pragma journal_mode=wal")
        gis.execute("delete from buildings")
        journal = Path(f"{path}-wal").read_bytes()
    Path(f"{path}-wal").write_bytes(journal)
    result = nds3d_hub.predict(lite, **files, overwrite=True)
    with closing(sqlite3.connect(path)) as gis:
        assert gis.execute("select count(*) from buildings").fetchone() == (result.buildings,)


def test_a_map_without_buildings_has_an_empty_layer(lite, tmp_path):
    lawn = np.random.default_rng(0).normal([190, 72, 78], 3, (64, 64, 3)).astype(np.uint8).T
    files = {
        "image": write(tmp_path / "i.tif", lawn, ORIGIN),
        "bands": IRRG,
        "match_colours": False,
    }
    files |= {
        "ndsm": write(tmp_path / "h.tif", np.zeros((64, 64), "f4")),
        "out": tmp_path / "c.tif",
    }
    with pytest.raises(InputError, match=r"\.gpkg"):
        nds3d_hub.predict(lite, **files, buildings=tmp_path / "b.shp")
    nds3d_hub.predict(lite, **files, buildings=tmp_path / "b.gpkg")
    found = gpd.read_file(tmp_path / "b.gpkg")
    assert found.empty
    assert list(found) == ["area_m2", "height_median_m", "height_top_m", "confidence", "geometry"]

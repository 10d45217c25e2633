"""The open data's script, on generated git repositories in the layouts of the real ones."""

import json
import subprocess
from dataclasses import replace
from io import BytesIO

import geopandas as gpd
import numpy as np
import pyproj
import pytest
import rasterio
import shapely
from builders import ORIGIN, write
from PIL import Image
from test_point_classes import survey, write_las

from nds3d_hub import datasets
from nds3d_hub.cli.prepare import open_data, script
from nds3d_hub.errors import DatasetError
from nds3d_hub.recipe import load_recipe
from nds3d_hub.workflows.open_data import repositories
from nds3d_hub.workflows.open_data.prepare import prepare_open
from nds3d_hub.workflows.open_data.repositories import Repository
from nds3d_hub.workflows.open_data.sources import FOLDERS


def git(folder, *arguments):
    command = ["git", "-c", "user.name=x", "-c", "user.email=x@example.org", "-C", folder]
    return subprocess.run([*command, *arguments], check=True, capture_output=True, text=True).stdout


def picture(values, form="PNG"):
    Image.fromarray(np.asarray(values, np.uint8)).save(content := BytesIO(), form, quality=98)
    return content.getvalue()


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Commits files as a place's source, and then spoils them in a later commit."""

    def commit(name, files):
        folder = tmp_path / "server/owner" / name
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
        git(folder, "init")
        git(folder, "config", "uploadpack.allowFilter", "true")
        git(folder, "config", "uploadpack.allowAnySHA1InWant", "true")
        git(folder, "add", ".")
        git(folder, "commit", "-m", "Pinned")
        repository = Repository(f"owner/{name}", git(folder, "rev-parse", "HEAD").strip())
        (folder / next(iter(files))).write_bytes(b"later")
        git(folder, "commit", "-am", "Later")
        pattern = "|".join(dict.fromkeys(FOLDERS[name].patterns.values()))
        monkeypatch.setitem(FOLDERS, name, replace(FOLDERS[name], patterns={repository: pattern}))
        return tmp_path / "data"

    return commit


def built(serve, tmp_path, name, files):
    out = serve(name, files)
    prepare_open(out, [tmp_path / "server"], "file:///nowhere", [name])
    return out


def tartu_files():
    """Each chip's grey tells its place, and one has a house."""
    files = {"src/model_2/test/img/tile_0_1000.tif": b"not wanted"}
    for split, row, column in (("train", 0, 0), ("train", 500, 0), ("val", 0, 500)):
        mask = np.zeros((500, 500, 3))
        mask[10:30, 40:70] = 255 * (row > 0)
        grey = np.full((500, 500, 3), 100 + row // 10 + column // 50)
        for kind, values in (("img", grey), ("mask", mask)):
            files[f"src/model_2/{split}/{kind}/tile_{row}_{column}.tif"] = picture(values, "TIFF")
    return dict(reversed(files.items()))


def test_a_download_that_stops_goes_on_and_takes_only_its_files(
    serve, tmp_path, monkeypatch, nds3d
):
    out, url = serve("tartu", tartu_files()), (tmp_path / "server").as_uri()
    real, asked = repositories._git, []

    def flaky(folder, *arguments, lines=()):
        if "--stdin" in arguments:
            asked.append(lines)
            if len(asked) == 2:
                raise DatasetError("The line is down.")
        return real(folder, *arguments, lines=lines)

    monkeypatch.setattr(repositories, "_git", flaky)
    monkeypatch.setattr(repositories, "BATCH_FILES", 2)
    command = "--out", out, "--url", url, "--only", "tartu"
    stopped = nds3d(*command, entry=lambda: script(open_data))
    assert stopped.code == 1
    assert "Run the command again" in stopped.err
    assert not (out / "tartu").exists()
    write(out / "accra/mine.tif", np.ones((2, 2), np.uint8))
    prepare_open(out, [], url, ["accra"])  # It leaves the other download alone.
    again = nds3d(*command, entry=lambda: script(open_data))
    assert again.code == 0
    assert "Maa-amet" in again.err
    # Five different files are wanted. Only the batch that failed is asked for twice.
    assert [len(each) for each in asked] == [2, 2, 2, 1]
    assert {each.name for each in out.iterdir()} == {"accra", "tartu"}
    tartu = datasets.Tartu(out)
    image, mask = tartu[0]["image"], tartu[0]["mask"]
    assert image[0, ::500, ::500].tolist() == [[100, 110], [150, 0]]
    assert (mask[510:530, 40:70] == 1).all()
    assert (int((mask == 1).sum()), int((mask == 255).sum())) == (600, 500**2)
    assert tartu.scenes[0].grid.gsd_m == pytest.approx(0.2)


def test_a_damaged_clone_is_refused_and_a_users_folder_stays(serve, tmp_path):
    out, clone = serve("tartu", tartu_files()), tmp_path / "server/owner/tartu"
    first, second = (
        clone / ".git/objects" / name[:2] / name[2:]
        for name in git(
            clone,
            "rev-parse",
            *(f"HEAD:src/model_2/train/{x}/tile_0_0.tif" for x in ("img", "mask")),
        ).split()
    )
    first.chmod(0o644)
    first.write_bytes(second.read_bytes())
    with pytest.raises(DatasetError, match=r"img/tile_0_0\.tif is missing or damaged"):
        prepare_open(out, [clone], "file:///nowhere", ["tartu"])
    write(out / "tartu/mine.tif", np.ones((2, 2), np.uint8))
    prepare_open(out, [clone], "file:///nowhere", ["tartu"])
    assert [each.name for each in (out / "tartu").iterdir()] == ["mine.tif"]


def test_accras_chips_lie_by_column_and_row_and_its_houses_stay_apart(serve, tmp_path):
    image, mask = np.full((1024, 1024, 3), 120), np.zeros((1024, 1024))
    image[800:], mask[200:400, 200:600], mask[:, 399:402] = 0, 255, 0
    files = {
        f"data/train/d41d81_1024_0_{x}.jpg": picture(y, "JPEG")
        for x, y in (("i", image), ("mask", mask))
    }
    accra = datasets.Accra(built(serve, tmp_path, "accra", files))
    labels = accra[0]["mask"].numpy()
    assert labels.shape == (256, 512)
    assert (labels[:, :256] == 255).all()
    assert (labels[200:] == 255).all()
    houses = accra.buildings(0).shapes_on(accra.scenes[0].grid)
    assert shapely.area(houses) == pytest.approx([2500, 2500], rel=0.03)


def test_massachusetts_has_no_labels_in_its_white_collar(serve, tmp_path):
    image, mask = np.full((200, 200, 3), 80), np.zeros((200, 200, 3))
    image[:, 150:], image[20:30, 20:30], mask[20:30, 20:30] = 255, 255, 255
    files = {
        f"png/{x}/23129065_15.png": picture(y)
        for x, y in (("train", image), ("train_labels", mask))
    }
    labels = datasets.Massachusetts(built(serve, tmp_path, "massachusetts", files))[0]["mask"]
    assert (labels[:, 150:] == 255).all()
    assert np.bincount(labels[:, :140].ravel()).tolist() == [200 * 140 - 100, 100]


def test_the_drone_tiles_are_placed_by_their_names(serve, tmp_path):
    # By the slippy map's own formula.
    lon, lat = (
        638595 / 2**20 * 360 - 180,
        np.degrees(np.arctan(np.sinh(np.pi * (1 - 541990 / 2**19)))),
    )
    house = gpd.GeoSeries([shapely.box(lon + 1e-5, lat - 1e-4, lon + 1e-4, lat - 1e-5)], crs=4326)
    folder = "ramp-data/TRAIN/HOTOSM/2/data/1"
    names = "638595-541990-20", "638596-541990-20", "638600-541990-20", "319297-270995-19"
    files = {f"{folder}/OAM-{name}.png": picture(np.full((256, 256, 3), 90)) for name in names}
    out = built(
        serve, tmp_path, "drone", files | {f"{folder}/labels.geojson": house.to_json().encode()}
    )
    drone = datasets.Drone(out, tiles=["zanzibar"])
    assert [each.source_grid.shape for each in drone.scenes] == [(256, 512), (256, 256)]
    with rasterio.open(out / "drone/zanzibar/image/block1.tif") as file:
        corner = pyproj.Transformer.from_crs(4326, 3857, always_xy=True).transform(lon, lat)
        assert file.transform @ (0, 0) == pytest.approx(corner, abs=0.01)
    assert (drone[0]["mask"][10:70, 10:70] == 1).all()


def test_californias_labels(serve, tmp_path):
    colours = {
        "lawn": (60, 100, 50, 180), "asphalt": (100, 100, 100, 60), "shade": (30, 35, 40, 20),
        "pool": (90, 180, 200, 40), "pond": (30, 50, 60, 10),
    }  # fmt: skip
    image = np.repeat(np.array(list(colours.values()), np.uint8).T, 60, axis=1)[:, None].repeat(
        60, 1
    )
    write(tmp_path / "i.tif", image)
    trees = {"features": [{"geometry": {"coordinates": ORIGIN @ (3, 3)}}]}
    files = {
        f"images/{x}_2020_1.tif": (tmp_path / "i.tif").read_bytes() for x in ("chico", "riverside")
    }
    files["json/chico_2020_1.json"] = json.dumps(trees).encode()
    out = built(serve, tmp_path, "california", files)
    held_out = datasets.California(out, "val")
    names = dict(enumerate(held_out.classes)) | {255: None}
    places = (3, 3), (3, 20), (55, 55), (30, 90), (30, 150), (30, 210), (30, 270)
    assert [names[int(held_out[0]["mask"][each])] for each in places] == [
        *("tree", "vegetation", "low vegetation", "no vegetation", "dry land", None, None)
    ]
    assert (held_out.tiles, datasets.California(out).tiles) == (("chico_1",), ("riverside_1",))
    module = datasets.CaliforniaDataModule(root=out, patch_size=32, bands="nir,red,green")
    module.setup("fit")
    module.setup("test")
    assert module.train_dataset[0]["image"].shape == (3, 32, 32)
    assert module.test_dataset.dataset.tiles == ("chico_1",)


def test_the_nodes_of_an_octree_are_one_survey(serve, tmp_path):
    points, files = survey(), {}
    for number in range(3):
        node = points[:, number::3]
        colours = dict(
            zip(("red", "green", "blue"), (node[3] * [[20], [10], [5]]).astype(int), strict=True)
        )
        write_las(path := tmp_path / f"r{number}.laz", node, point_format=7, **colours)
        files[f"pointclouds/aucklandLidar/data/r/0/r{number}.laz"] = path.read_bytes()
    auckland = datasets.Auckland(built(serve, tmp_path, "auckland", files))
    image, mask = auckland[0]["image"], auckland[0]["mask"]
    roofs = mask == auckland.classes.index("building")
    assert float(roofs.sum()) * auckland.scenes[0].grid.gsd_m ** 2 == pytest.approx(1080, rel=0.05)
    assert image[:3, roofs].median(dim=1).values.tolist() == [120, 60, 30]
    assert image[3, roofs].median() > 4 > 0.2 > image[3, mask == 0].median()


def test_the_script_builds_every_folder_that_the_recipes_train_on():
    stages = map(load_recipe, ("unet-open-base", "unet-open-places", "unet-open-any"))
    assert {x.folder or x.dataset for stage in stages for x in stage.train} == FOLDERS.keys()


def test_the_flair_patches_get_the_names_of_the_excerpts(data):
    for name in ("flair", "flair-more", "flair-unlabelled"):
        own = {path.relative_to(data / name).as_posix() for path in (data / name).rglob("*.tif")}
        assert set(FOLDERS[name].build.args[0].values()) == own

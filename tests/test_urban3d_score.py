import json

import builders
import numpy as np
import pytest
from builders import read, write

from nds3d_hub.errors import InputError
from nds3d_hub.evaluation.submission import Predictions
from nds3d_hub.evaluation.urban3d import Counts, match_buildings
from nds3d_hub.workflows.urban3d import score_urban3d


def tile(*boxes):
    instances = np.zeros((60, 60), np.int64)
    for number, top, left, bottom, right in boxes:
        instances[top:bottom, left:right] = number
    return instances


HOUSE, OTHER = (7, 10, 10, 20, 20), (9, 40, 40, 55, 55)
NOWHERE = tile() > 0


@pytest.mark.parametrize(
    ("true", "predicted", "options", "expected"),
    [
        ([HOUSE], [(1, 10, 10, 15, 20)], {}, (1, 0, 0)),
        ([HOUSE], [(1, 10, 10, 15, 19)], {}, (0, 1, 1)),  # An IoU of exactly 0.45.
        ([HOUSE], [(1, 10, 10, 15, 20), (2, 15, 10, 20, 20)], {}, (1, 1, 0)),
        ([HOUSE], [(1, 10, 10, 20, 20), (1, 20, 20, 21, 21)], {}, (0, 0, 1)),  # Not 4-connected.
        ([HOUSE, OTHER], [HOUSE], {"marked": tile(HOUSE, OTHER) > 0}, (0, 0, 0)),
        ([HOUSE, OTHER], [], {"marked": tile(HOUSE) > 0}, (0, 0, 2)),
        ([(1, 0, 0, 9, 11), OTHER], [OTHER], {}, (1, 0, 0)),  # 99 px at the edge.
        ([(1, 0, 0, 10, 10), OTHER], [OTHER], {}, (1, 0, 1)),
        ([HOUSE, OTHER], [OTHER], {"nodata": tile((1, 10, 10, 11, 11)) > 0}, (1, 0, 0)),
        ([(1, 10, 10, 50, 20)], [HOUSE], {"nodata": tile((1, 20, 0, 60, 60)) > 0}, (1, 0, 0)),
    ],
)
def test_the_challenges_rules(true, predicted, options, expected):
    masks = {"marked": NOWHERE, "nodata": NOWHERE} | options
    assert match_buildings(tile(*true), predicted=tile(*predicted), **masks) == Counts(*expected)


@pytest.mark.parametrize(
    ("predicted", "usual", "final"),
    [
        ([(1, 40, 40, 45, 45), (2, 47, 47, 52, 52)], (1, 2, 0), (1, 0, 0)),  # Both inside.
        ([(1, 35, 40, 45, 45)], (1, 1, 0), (1, 0, 0)),  # Half of it inside.
        ([(1, 34, 40, 44, 45)], (1, 1, 0), (1, 1, 0)),
    ],
)
def test_in_the_final_ranking_an_uncertain_area_holds_many(predicted, usual, final):
    tiles = tile(HOUSE, OTHER), tile(OTHER) > 0, NOWHERE, tile(HOUSE, *predicted)
    assert match_buildings(*tiles) == Counts(*usual)
    assert match_buildings(*tiles, large_uncertain=True) == Counts(*final)


def test_the_score_of_the_challenges_own_scorer(data, nds3d, tmp_path):
    root = data / "urban3d-generated"
    expected = json.loads((root / "expected.json").read_text())
    command = "score-urban3d", "--root", root, "--json", "--predictions"
    first = nds3d(*command, root / "predicted", "--submission", tmp_path / "submission.txt")
    assert json.loads(first.out) == expected
    assert json.loads(nds3d(*command, tmp_path / "submission.txt").out) == expected


def test_the_submission_format(tmp_path):
    write(tmp_path / "JAX_Tile_000.tif", np.array([[0, 0, 5], [5, 0, 2]], np.uint16))
    path = tmp_path / "submission.txt"
    Predictions(tmp_path, ["JAX_Tile_000"]).write_submission(path)
    assert path.read_text() == "JAX_Tile_000\n3,2\n0,2,5,2,0,1,2,1\n"
    path.write_bytes(b"\xef\xbb\xbfJAX_Tile_000\r\n3,2\r\n0,2,5,2,0,1,2,1\r\n\r\n")
    assert Predictions(path, ["JAX_Tile_000"])["JAX_Tile_000"].tolist() == [[0, 0, 5], [5, 0, 2]]
    path.write_text("JAX_Tile_000\n3,2\n0,9999999999999\n")
    with pytest.raises(InputError, match="do not fill"):
        Predictions(path, ["JAX_Tile_000"])["JAX_Tile_000"]


def test_a_class_map_is_split_into_buildings(generated, tmp_path):
    import rasterio

    name, root = "RIC_Tile_003", generated / "urban3d"
    with pytest.raises(InputError, match=f"lacks {name}"):
        score_urban3d(root, tmp_path, city="Richmond")
    path = write(tmp_path / f"{name}.tif", builders.urban3d_town(name).labels)
    with rasterio.open(path, "r+") as file:
        file.update_tags(1, CLASS_0="road", CLASS_1="building")
    score = score_urban3d(root, tmp_path, city="Richmond")
    assert score.f1 == 1
    assert 1 < score.tiles[name].tp <= read(next(root.rglob(f"{name}_GTI.tif"))).max()

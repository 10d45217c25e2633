"""No output replaces an input, another job's result, or what the user has edited."""

import os

import pytest

from nds3d_hub.errors import OutputError
from nds3d_hub.outputs import named_as, reserved, staged


def refused(out, inputs, words="of the inputs", overwrite=True):
    with pytest.raises(OutputError, match=words), reserved(out, overwrite, inputs):
        pass


def test_an_input_is_known_by_any_name(tmp_path):
    source = tmp_path / "in/dsm.tif"
    source.parent.mkdir()
    source.write_text("mine")
    (tmp_path / "hard.tif").hardlink_to(source)
    (tmp_path / "soft.tif").symlink_to(source)
    (tmp_path / "link").symlink_to(source.parent)
    for name in ("hard.tif", "soft.tif", "link/dsm.tif", "in/../in/dsm.tif"):
        refused([tmp_path / name], [source])
        refused([source], [None, [str(tmp_path / name)]])
    refused([source], [source.parent])
    assert source.read_text() == "mine"


def test_parts_and_sidecars_count(tmp_path):
    for name in ("ortho.prj", "map.tif.ovr", "table.dbf"):
        (tmp_path / name).touch()
    refused([tmp_path / "ortho.shp"], [tmp_path / "ortho.prj"])
    refused([tmp_path / "map.tif"], [tmp_path / "map.tif.ovr"])
    refused([tmp_path / "table.dbf"], [tmp_path / "table.shp"])
    refused([tmp_path / "table.shp"], [], r"table\.dbf exists", overwrite=False)
    refused([tmp_path / "a.tif", tmp_path / "A.TIF"], [], "two outputs")


def test_of_two_jobs_the_second_is_refused_and_neither_leaves_a_trace(tmp_path):
    out = tmp_path / "new/map.tif"
    with reserved([out], False):
        refused([tmp_path / "other.tif", out], [], "Another job is writing")
    with reserved([out], False):
        pass
    assert not list(tmp_path.iterdir())


def test_companions_move_with_a_file_and_stale_ones_go(tmp_path):
    for name in ("a.shp", "a.prj", "a.qix", "a.qml"):
        (tmp_path / name).write_text("old")
    with staged(tmp_path / "a.shp") as draft:
        draft.write_text("new")
        draft.with_suffix(".dbf").write_text("new")
    found = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert found == {"a.shp": "new", "a.dbf": "new", "a.qml": "old"}


def test_a_place_that_cannot_be_written_gets_its_true_cause(tmp_path):
    (tmp_path / "file").touch()
    refused([tmp_path / "file/map.tif"], [], "Cannot write .*map.tif")
    with pytest.raises(OutputError, match=r"stra\\xdfe.tif has a name that is not UTF-8"):
        named_as(tmp_path / os.fsdecode(b"stra\xdfe.tif"), [".tif"])

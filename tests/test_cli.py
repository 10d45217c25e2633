import json
import subprocess
import sys

import builders
import pytest
from builders import LITE, read

import nds3d_hub


@pytest.mark.parametrize("arguments", [["--help"], ["list"], ["info", LITE]])
def test_looking_around_loads_nothing_heavy(arguments):
    script = (
        "import sys; from nds3d_hub.cli.main import app; app(standalone_mode=False);"
        "heavy = {'torch', 'rasterio', 'numpy', 'matplotlib', 'pandas'} & set(sys.modules);"
        "sys.exit(str(heavy) if heavy else 0)"
    )
    result = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True
    )
    assert (result.returncode, result.stderr) == (0, "")


def test_every_public_name_resolves():
    assert all(getattr(nds3d_hub, name) for name in nds3d_hub.__all__)


def test_list_and_info(nds3d):
    assert [
        spec["name"] for spec in json.loads(nds3d("list", "--json").out)
    ] == nds3d_hub.list_models()
    assert all(name in nds3d("list").out for name in nds3d_hub.list_models())
    assert "segnet-isprs-ndsm-paper\n" in nds3d("list", "--recipes").out
    assert "nir, red, green, nDSM" in nds3d("info", LITE).out
    assert json.loads(nds3d("info", LITE, "--json").out)["gsd_m"] == 0.27


def test_the_demo(nds3d, tmp_path):
    result = json.loads(nds3d("demo", "--out", tmp_path, "--json").out)
    assert sum(result["area_m2"].values()) == pytest.approx((768 * 0.27) ** 2)
    assert result["model"] == nds3d_hub.hub.catalogue.DEFAULT_MODEL
    assert "Bands" in dict(result["reading"])
    built = read(result["files"]["out"]) == list(result["area_m2"]).index("building")
    true = builders.town().labels == 1
    assert (built & true).sum() / (built | true).sum() > 0.7
    assert (tmp_path / "preview.png").exists()
    assert "--overwrite" in nds3d("demo", "--out", tmp_path).err


def test_the_written_ndsm_gives_the_map_of_its_dsm(nds3d, clean, tmp_path):
    assert nds3d("ndsm", "--dsm", clean.dsm, "--out", tmp_path / "ndsm.tif").code == 0
    for option, path in {"dsm": clean.dsm, "ndsm": tmp_path / "ndsm.tif"}.items():
        out = tmp_path / f"from-{option}.tif"
        nds3d("predict", LITE, "--image", clean.image, f"--{option}", path, "--out", out)
    assert (read(tmp_path / "from-dsm.tif") == read(tmp_path / "from-ndsm.tif")).mean() > 0.999


def test_a_refusal_is_one_message(nds3d, clean, tmp_path):
    command = "predict", LITE, "--ndsm", clean.ndsm, "--out", tmp_path / "c.tif", "--image"
    result = nds3d(*command, "[red]gone.tif")
    assert (result.code, result.out, result.err) == (
        1,
        "",
        "Error: [red]gone.tif does not exist.\n",
    )
    assert "no device 'abacus'" in nds3d(*command, clean.image, "--device", "abacus").err

import ast
import inspect
import re
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

import nds3d_hub
from nds3d_hub import datasets, transforms

ROOT = Path(__file__).parents[1]


def test_the_wheel_is_small_and_whole(tmp_path):
    wheel = Path(
        next(WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"]))
    )
    assert wheel.stat().st_size < 95e6
    files = (
        path for path in (ROOT / "nds3d_hub").rglob("*") if path.is_file() and path.suffix != ".pyc"
    )
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    assert {path.relative_to(ROOT).as_posix() for path in files} <= names
    assert "nds3d_hub/py.typed" in names
    assert sum("/licenses/" in name for name in names) == 4


def test_every_import_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    wanted = [*project["dependencies"], *extras["onnx"], *extras["dask"], "distributed"]
    declared = {re.match(r"[\w-]+", each)[0] for each in wanted}
    imported = set()
    for path in (ROOT / "nds3d_hub").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.split(".")[0])
    homes = packages_distributions()
    for name in imported - sys.stdlib_module_names - {"nds3d_hub"}:
        assert declared & {home.lower().replace("_", "-") for home in homes[name]}, name


@pytest.mark.parametrize("module", [nds3d_hub, datasets, transforms])
def test_public_names_explain_what_they_take_and_give(module):
    for name in module.__all__:
        public = getattr(module, name)
        function = public.__init__ if inspect.isclass(public) else public
        if not inspect.isfunction(function) or "nds3d_hub" not in function.__module__:
            continue
        if inspect.isclass(public) and issubclass(public, Exception):
            continue
        text = "".join(each.__doc__ or "" for each in getattr(public, "__mro__", [public]))
        for parameter in inspect.signature(function).parameters.keys() - {"self"}:
            assert re.search(rf"^ +{parameter}: ", text, re.MULTILINE), (name, parameter)
        assert inspect.isclass(public) or "Returns:" in text, name

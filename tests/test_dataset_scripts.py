import hashlib
import io
import runpy
import shutil
import tarfile
import threading
import zipfile
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlparse

import pytest
import torch

from nds3d_hub.datasets import Potsdam, Urban3D, Vaihingen

SCRIPTS = Path(__file__).parents[1] / "dataset_scripts"


@pytest.fixture
def prepare(nds3d, tmp_path):
    def run(name, *arguments):
        entry = partial(runpy.run_path, str(SCRIPTS / f"prepare_{name}.py"), run_name="__main__")
        return nds3d(*arguments, "--out", tmp_path / "out", entry=entry)

    return run


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def contents(folder, pattern="**/*.*"):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.glob(pattern)}


@pytest.fixture
def vaihingen_zip(generated, tmp_path):
    root, path = generated / "vaihingen", tmp_path / "Vaihingen.zip"
    inner = {
        "Vaihingen/ISPRS_semantic_labeling_Vaihingen.zip": zipped(
            contents(next(root.glob("ISPRS*")))
        ),
        "Vaihingen/labels_COMPLETE.zip": zipped(contents(root, "*.tif")),
        "__MACOSX/Vaihingen/._labels_COMPLETE.zip": b"",
    }
    path.write_bytes(zipped(inner))
    return path


def test_nested_archives_become_the_dataset(prepare, vaihingen_zip, generated, tmp_path):
    result = prepare("vaihingen", vaihingen_zip, "--tiles", "1,3,5,11")
    assert result.code == 0
    assert "Research only" in result.out
    assert "MD5 differs" in result.err
    ours, theirs = (
        Vaihingen(root, tiles=[5])[0] for root in (tmp_path / "out", generated / "vaihingen")
    )
    torch.testing.assert_close(ours, theirs)


def test_missing_and_damaged_files_are_named_and_a_rerun_resumes(prepare, vaihingen_zip, tmp_path):
    result = prepare("vaihingen", vaihingen_zip)
    assert result.code == 1
    assert "38: dsm (dsm_09cm_matching_area38.tif)" in result.err
    kept, cut = (tmp_path / f"out/top/top_mosaic_09cm_area{area}.tif" for area in (1, 3))
    written = kept.stat().st_mtime_ns
    cut.write_bytes(cut.read_bytes()[:5000])
    assert str(cut) in prepare("vaihingen", "--tiles", "1,3").err
    assert prepare("vaihingen", vaihingen_zip, "--tiles", "1,3").code == 0
    assert kept.stat().st_mtime_ns == written
    vaihingen_zip.write_bytes(vaihingen_zip.read_bytes()[:9000])
    assert "Download it again" in prepare("vaihingen", vaihingen_zip).err


def test_nothing_is_written_outside_the_target(prepare, vaihingen_zip, tmp_path):
    name = "dsm_09cm_matching_area7.tfw"
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.zip").write_bytes(
        zipped({f"../../{name}": b"1", f"{tmp_path}/x/{name}": b"1"})
    )
    with tarfile.open(tmp_path / "in/b.tar", "w") as archive:
        link = tarfile.TarInfo("dsm_09cm_matching_area1.tif")
        link.type, link.linkname = tarfile.SYMTYPE, str(vaihingen_zip)
        archive.addfile(link)
    prepare("vaihingen", tmp_path / "in")
    assert set(contents(tmp_path)) == {"Vaihingen.zip", "in/a.zip", "in/b.tar", f"out/dsm/{name}"}
    (tmp_path / "out/top").symlink_to(tmp_path / "in")
    assert "leads out of" in prepare("vaihingen", vaihingen_zip).err
    assert len(contents(tmp_path / "in")) == 2


def test_potsdam_from_a_folder_of_downloads(prepare, generated, tmp_path):
    downloads = tmp_path / "Downloads"
    for folder in ("4_Ortho_RGBIR", "5_Labels_all"):
        shutil.make_archive(str(downloads / folder), "zip", generated / "potsdam", folder)
    (downloads / "1_DSM.rar").touch()
    assert "Unpack 1_DSM.rar yourself" in prepare("potsdam", downloads, "--tiles", "3_13").err
    shutil.copytree(generated / "potsdam/1_DSM_normalisation", downloads / "heights")
    assert prepare("potsdam", downloads, "--tiles", "3_13").code == 0
    assert Potsdam(tmp_path / "out", tiles=["3_13"])[0]["image"].shape == (4, 192, 192)


@pytest.fixture
def bucket(generated):
    """A loopback S3 bucket that lists in pages. ``faults`` spoil the next downloads."""
    prefix = "Hosted-Datasets/Urban_3D_Challenge/"
    objects = {
        prefix + name: data for name, data in sorted(contents(generated / "urban3d").items())
    }
    objects[f"{prefix}../../../escape.txt"] = b"no"

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlparse(self.path)
            if url.path == "/":
                return self.listing(parse_qs(url.query))
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            server.starts.append(start)
            body = objects[unquote(url.path[1:])][start:]
            fault = server.faults.pop() if server.faults else None
            sent = {None: body, "cut": body[:2500], "flip": body[::-1]}[fault]
            return self.answer(206 if start else 200, sent, len(body))

        def listing(self, query):
            keys = [key for key in objects if key.startswith(query["prefix"][0])]
            first = int(query.get("continuation-token", [0])[0])
            items = "".join(
                f"<Contents><Key>{key}</Key><Size>{len(objects[key])}</Size>"
                f'<ETag>"{hashlib.md5(objects[key]).hexdigest()}"</ETag></Contents>'
                for key in keys[first : first + 7]
            )
            if first + 7 < len(keys):
                items += f"<NextContinuationToken>{first + 7}</NextContinuationToken>"
            page = f'<ListBucketResult xmlns="urn:s3">{items}</ListBucketResult>'.encode()
            self.answer(200, page, len(page))

        def answer(self, status, body, length):
            self.send_response(status)
            self.send_header("Content-Length", str(length))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.faults, server.starts = [], []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_urban3d_downloads_and_resumes(prepare, bucket, tmp_path, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr("nds3d_hub.datasets.download.CHUNK_BYTES", 1000)
    arguments = "urban3d", "--download", "--url", f"http://127.0.0.1:{bucket.server_port}"
    bucket.faults = ["flip"]
    assert "arrived damaged" in prepare(*arguments).err
    bucket.faults = ["cut"]
    assert "Run the command again" in prepare(*arguments).err
    result = prepare(*arguments)
    assert result.code == 0
    assert "Non-commercial" in result.out
    assert bucket.starts[:2] == [0, 0]
    assert bucket.starts[2] >= 2000
    assert Urban3D(tmp_path / "out", "sequestered", instances=True).tiles == ("RIC_Tile_003",)
    assert len(contents(tmp_path)) == 20
    assert prepare(*arguments).code == 0
    assert len(bucket.starts) == 22

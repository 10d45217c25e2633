"""Fetching a public S3 folder over HTTP, resumably."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import quote
from xml.etree import ElementTree

import requests

from nds3d_hub.datasets.archives import Sorter, inside
from nds3d_hub.errors import DatasetError
from nds3d_hub.progress import progress

TIMEOUT_S = 60
CHUNK_BYTES = 2**16


@dataclass(frozen=True)
class _Object:
    key: str
    size: int
    etag: str


def _list(session: requests.Session, bucket_url: str, prefix: str) -> Iterator[_Object]:
    query = {"list-type": "2", "prefix": prefix}
    while True:
        response = session.get(f"{bucket_url}/", params=query, timeout=TIMEOUT_S)
        response.raise_for_status()
        page = ElementTree.fromstring(response.content)
        for item in page.iterfind("{*}Contents"):
            key, size, etag = (item.findtext(f"{{*}}{tag}", "") for tag in ("Key", "Size", "ETag"))
            yield _Object(key, int(size), etag.strip('"'))
        if not (token := page.findtext("{*}NextContinuationToken")):
            return
        query["continuation-token"] = token


def _fetch(session: requests.Session, url: str, item: _Object, part: Path) -> None:
    """Go on with a partial file, and check the whole."""
    have = part.stat().st_size if part.exists() else 0
    if have < item.size or not part.exists():
        headers = {"Range": f"bytes={have}-"} if have else {}
        with session.get(url, headers=headers, stream=True, timeout=TIMEOUT_S) as response:
            response.raise_for_status()
            with part.open("ab" if response.status_code == 206 else "wb") as file:
                file.writelines(response.iter_content(CHUNK_BYTES))
    with part.open("rb") as content:
        md5 = hashlib.file_digest(content, "md5").hexdigest()
    # An ETag is the MD5, except for a file that was uploaded in parts.
    if part.stat().st_size != item.size or (len(item.etag) == len(md5) and item.etag != md5):
        part.unlink()
        raise DatasetError(f"{url} arrived damaged. Run the command again.")


def download(bucket_url: str, prefix: str, target: Path, sort: Sorter) -> None:
    """Fetch the files under ``prefix`` that ``sort`` has a place for, and that are not there."""
    bucket_url = bucket_url.rstrip("/")
    try:
        with requests.Session() as session:
            items = list(_list(session, bucket_url, prefix))
            if not items:
                raise DatasetError(f"{bucket_url} holds nothing under {prefix}.")
            for item in progress(items, "Downloading", unit="file"):
                if not (place := sort(PurePosixPath(item.key))):
                    continue
                path, part = inside(target, place), inside(target, f"{place}.part")
                if not (path.exists() and path.stat().st_size == item.size):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    _fetch(session, f"{bucket_url}/{quote(item.key)}", item, part)
                    part.replace(path)
    except (OSError, ElementTree.ParseError, ValueError) as error:
        raise DatasetError(
            f"The download stopped: {error}. Run the command again to go on from there."
        ) from error

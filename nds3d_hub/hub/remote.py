"""Files on the Hugging Face Hub, through its client and its cache."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from nds3d_hub.errors import CheckpointError, DamagedError, HubError

Content = TypeVar("Content")


class Address(NamedTuple):
    repository: str
    revision: str | None

    def __str__(self) -> str:
        return f"hf://{self.repository}" + (f"@{self.revision}" if self.revision else "")


def parse_address(source: object) -> Address | None:
    """None for anything that does not start with ``hf://``, of which a Path keeps one slash."""
    if not str(source).startswith("hf:/"):
        return None
    match = re.fullmatch(r"hf://?(\w[\w.-]*/\w[\w.-]*)/?(?:@(\w[\w./-]*))?", str(source))
    if not match or ".." in match[0]:
        raise CheckpointError(
            f"{source} is no address. Write hf://owner/name, and maybe @revision."
        )
    return Address(match[1], match[2])


@contextmanager
def talking_to_hub(address: Address) -> Iterator[None]:
    """Turn the client's failures into one message."""
    from huggingface_hub import errors

    log_in = "log in with `hf auth login`, or set HF_TOKEN"
    try:
        yield
    except errors.GatedRepoError as error:
        raise HubError(f"{address} is gated. Accept its terms on the Hub, and {log_in}.") from error
    except errors.RepositoryNotFoundError as error:
        raise HubError(f"{address} does not exist. If it is private, {log_in}.") from error
    except errors.RevisionNotFoundError as error:
        raise HubError(f"{address.repository} has no revision {address.revision}.") from error
    except errors.RemoteEntryNotFoundError as error:
        raise HubError(f"{address} holds no checkpoint of nds3d_hub: a file is missing.") from error
    except errors.LocalEntryNotFoundError as error:
        raise HubError(f"The Hub cannot be reached, and {address} is not in the cache.") from error
    except errors.HfHubHTTPError as error:
        refused = error.response.status_code in (401, 403)
        advice = f"You need a token that may do this: {log_in}." if refused else "Try again later."
        raise HubError(
            f"The Hub answered {error.response.status_code} for {address}. {advice}"
        ) from error
    except errors.HFValidationError as error:
        raise HubError(f"{address} is no name that the Hub allows: {error}") from error
    except ValueError as error:
        # The client's word for a card that the Hub rejects, and for a retry that cannot be made.
        raise HubError(f"The Hub did not take the request for {address}: {error}") from error
    except Exception as error:
        # The client lets through the errors of whichever HTTP library it uses.
        if not isinstance(error, OSError) and not type(error).__module__.startswith("http"):
            raise
        raise HubError(f"The Hub cannot be reached for {address}: {error}") from error


def _resolve(address: Address, name: str, max_bytes: int) -> Address:
    """The address of the commit: the Hub's answer, or where it gives none, the cache's."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, try_to_load_from_cache

    repository, revision = address
    cached = try_to_load_from_cache(repository, name, revision=revision)
    known = Path(cached).parent.name if isinstance(cached, str) else None
    if known and known == revision:
        return address
    try:
        with talking_to_hub(address):
            found = get_hf_file_metadata(hf_hub_url(repository, name, revision=revision))
    except HubError:
        if known:
            return Address(repository, known)
        raise
    if (found.size or 0) > max_bytes:
        raise CheckpointError(
            f"{name} of {address} has {found.size:,} bytes: too many to be right."
        )
    return Address(repository, found.commit_hash)


def fetch(
    address: Address, name: str, max_bytes: int, read: Callable[[Path], Content], ours: bool = False
) -> tuple[Content, Address]:
    """A file as ``read`` gives it, and the address of its very commit.

    The client takes any download of the right size, so a damaged one is fetched once more. What a
    branch means offline does not change: that takes :func:`remember`.

    Args:
        ours: Whether the file is known to be a checkpoint's, so that a damaged one may be deleted.
    """
    from huggingface_hub import hf_hub_download

    commit = _resolve(address, name, max_bytes)

    def download(again: bool) -> Path:
        with talking_to_hub(address):
            return Path(
                hf_hub_download(
                    commit.repository, name, revision=commit.revision, force_download=again
                )
            )

    with suppress(DamagedError):
        return read(download(again=False)), commit
    path = download(again=True)
    try:
        return read(path), commit
    except DamagedError as error:
        for each in (path.resolve(), path) if ours else ():
            each.unlink(missing_ok=True)
        raise DamagedError(f"{address}/{name}", error.cause) from error


def remember(address: Address, commit: Address, name: str) -> None:
    """Once a commit's files are all in the cache, let its branch or tag mean it offline too."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(address.repository, name, revision=address.revision)
    if not isinstance(cached, str) or Path(cached).parent.name != commit.revision:
        with talking_to_hub(address):
            hf_hub_download(address.repository, name, revision=address.revision)

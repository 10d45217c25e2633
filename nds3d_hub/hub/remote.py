"""Files on the Hugging Face Hub, through its client and its cache."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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
    except Exception as error:
        # The client lets through the errors of whichever HTTP library it uses.
        if not isinstance(error, OSError) and not type(error).__module__.startswith("http"):
            raise
        raise HubError(f"The Hub cannot be reached for {address}: {error}") from error


def fetch(
    address: Address, name: str, max_bytes: int, read: Callable[[Path], Content]
) -> tuple[Content, Address]:
    """A file as ``read`` gives it, and the address of its very commit.

    The client takes any download of the right size, so a damaged one is thrown out of its cache,
    and tried once more.
    """
    from huggingface_hub import (
        get_hf_file_metadata,
        hf_hub_download,
        hf_hub_url,
        try_to_load_from_cache,
    )

    repository, revision = address
    for last_try in (False, True):
        with talking_to_hub(address):
            if not isinstance(try_to_load_from_cache(repository, name, revision=revision), str):
                size = get_hf_file_metadata(hf_hub_url(repository, name, revision=revision)).size
                if (size or 0) > max_bytes:
                    raise CheckpointError(
                        f"{name} of {address} has {size:,} bytes: too many to be right."
                    )
            path = Path(hf_hub_download(repository, name, revision=revision))
        try:
            return read(path), Address(repository, path.parent.name)
        except DamagedError as error:
            path.resolve().unlink()
            path.unlink(missing_ok=True)
            if last_try:
                raise DamagedError(f"{address}/{name}", error.cause) from error
    raise AssertionError

"""Putting a checkpoint on the Hugging Face Hub."""

import logging

from huggingface_hub import CommitOperationAdd, HfApi, get_token
from huggingface_hub.errors import HfHubHTTPError

from nds3d_hub.errors import HubError
from nds3d_hub.hub.catalogue import WEIGHTS
from nds3d_hub.hub.checkpoint import files_of, read_checkpoint, unpack_checked
from nds3d_hub.hub.remote import Address, parse_address, talking_to_hub
from nds3d_hub.outputs import PathLike

logger = logging.getLogger(__name__)


def publish(
    checkpoint: PathLike,
    repository: str,
    *,
    public: bool = False,
    allow_training_pixels: bool = False,
) -> str:
    """Upload weights, spec and card as one commit, and give the address that loads just that.

    Args:
        checkpoint: A checkpoint's folder or name. Nothing else in the folder is uploaded.
        repository: ``owner/name``. It is made if it does not exist.
        public: Make a new repository public, or upload to one that is.
        allow_training_pixels: Upload even an exact SVM, whose vectors are pixels of its data.
    """
    address = parse_address(f"hf://{repository.removeprefix('hf://')}")
    assert address is not None
    spec, weights = read_checkpoint(checkpoint)
    unpack_checked(spec, weights, f"{checkpoint}/{WEIGHTS}")
    if spec.basis and spec.basis.holds_training_pixels and not allow_training_pixels:
        raise HubError(
            f"The support vectors of {spec.name} are pixels of its training data. Train it with "
            "svm.basis_size=400, or if you may pass on the data, with --allow-training-pixels."
        )
    if not get_token():
        raise HubError("Publishing needs a token: log in with `hf auth login`, or set HF_TOKEN.")
    api = HfApi()
    with talking_to_hub(address):
        _make_or_check(api, address, public)
        uploads = [CommitOperationAdd(name, data) for name, data in files_of(spec, weights).items()]
        commit = api.create_commit(
            address.repository,
            uploads,
            commit_message=f"Add {spec.name}",
            revision=address.revision,
        )
    return str(Address(address.repository, commit.oid))


def _make_or_check(api: HfApi, address: Address, public: bool) -> None:
    try:
        api.create_repo(address.repository, private=not public)
    except HfHubHTTPError as error:
        # A token may be allowed to write to a repository, and not to make one.
        if error.response.status_code not in (403, 409):
            raise
        private = api.model_info(address.repository, revision="main").private
        if private is False and not public:
            raise HubError(
                f"{address.repository} exists and is public. Pass --public, or choose another name."
            ) from error
        if private and public:
            logger.warning("%s stays private. Change that in its settings.", address.repository)

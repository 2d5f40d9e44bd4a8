"""Downloads a model from a Hugging Face repository, or from the mirror that HF_ENDPOINT names."""

import errno
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path

from huggingface_hub import HfApi
from huggingface_hub.errors import HfHubHTTPError

from roundtable.models.local import cache
from roundtable.models.local.conversion import DESCRIPTION_FILES, Checkpoint, Unconvertible
from roundtable.models.local.model import LocalModel, open_model, unusable

_REFUSALS = {
    HTTPStatus.UNAUTHORIZED,
    HTTPStatus.FORBIDDEN,
    HTTPStatus.NOT_FOUND,
    HTTPStatus.UNAVAILABLE_FOR_LEGAL_REASONS,
}
_DISK_FAULTS = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EACCES, errno.EROFS, errno.ENOTDIR}
_QUANTISATIONS = ("q4_k_m", "q8_0", "q5_k_m", "q6_k", "q4_0")  # The best for a CPU first.
_NOT_A_WHOLE_MODEL = re.compile(r"mmproj|imatrix|-\d{5}-of-\d{5}")
_WEIGHTS = re.compile(r"model(-\d+-of-\d+)?\.safetensors")
_LISTING_SECONDS = 20


class Refused(Exception):
    """The hub answered, and will not give this repository."""


class _Repository:
    """One revision, so that all the files belong together."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._hub = HfApi(endpoint=os.environ.get("HF_ENDPOINT", "").rstrip("/") or None)
        with self._faults_explained():
            listing = self._hub.model_info(name, timeout=_LISTING_SECONDS)
        self._revision = listing.sha
        self.files = sorted(file.rfilename for file in listing.siblings or ())

    def download(self, file: str) -> Path:
        with self._faults_explained():
            return Path(self._hub.hf_hub_download(self.name, file, revision=self._revision))

    @contextmanager
    def _faults_explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # The client passes on the errors of its several transports.
            if (status := _status_of(error)) in _REFUSALS:
                raise Refused(f"{self.name} (HTTP {status})") from error
            if isinstance(error, OSError) and error.errno in _DISK_FAULTS:
                raise
            cause = f"HTTP {status}" if status else str(error).partition("\n")[0] or type(error).__name__
            raise unusable(
                f"could not download {self.name} from {self._hub.endpoint} ({cause}). "
                "Check the network and try again, or set HF_ENDPOINT to a mirror."
            ) from error


def fetch(name: str) -> LocalModel:
    repository = _Repository(name)
    label = name.partition("/")[2].removesuffix("-GGUF")
    if file := _best_gguf(repository.files):
        _announce(f"Downloading {name}, once…")
        return open_model(repository.download(file), label)
    try:
        return open_model(_convert(repository, label), label)
    except Unconvertible as error:
        raise unusable(
            f"{name} cannot be converted: {error}. Set ROUNDTABLE_LOCAL_MODEL to a GGUF file or repository."
        ) from error


def _best_gguf(files: Sequence[str]) -> str | None:
    whole = [file for file in files if file.endswith(".gguf") and not _NOT_A_WHOLE_MODEL.search(file)]
    preferred = [file for kind in _QUANTISATIONS for file in whole if kind in file.lower()]
    return next(iter(preferred or whole), None)


def _convert(repository: _Repository, label: str) -> Path:
    weights = [file for file in repository.files if _WEIGHTS.fullmatch(file)]
    if not weights:
        raise Unconvertible("it holds neither a one-file GGUF nor safetensors weights")
    # The small files come first, to turn down what cannot be converted before the long download.
    present = (file for file in DESCRIPTION_FILES if file in repository.files)
    checkpoint = Checkpoint({file: repository.download(file) for file in present})
    _announce(f"Downloading {repository.name}, once…")
    shards = [repository.download(file) for file in weights]
    _announce(f"Converting {label} to GGUF…")
    target = cache.file_for(repository.name, ".gguf")
    with cache.whole_or_absent(target) as partial:
        checkpoint.write_gguf(partial, label, shards)
    return target


def _status_of(error: BaseException | None) -> int | None:
    """The client wraps some of the hub's answers in an error about its own cache."""
    if isinstance(error, HfHubHTTPError):
        return error.response.status_code
    return _status_of(error.__cause__) if error else None


def _announce(step: str) -> None:
    print(step, file=sys.stderr, flush=True)

"""The workspace as a tar archive. One that comes back is a command's work, so it is never unpacked onto a disk."""

import io
import tarfile
from collections.abc import Mapping

from roundtable.errors import InvalidInput
from roundtable.limits import MAX_FILE_BYTES, MAX_WORKSPACE_BYTES, MAX_WORKSPACE_FILES
from roundtable.tools.paths import clean_path


def pack(files: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", encoding="utf-8") as archive:
        for path, content in files.items():
            member = tarfile.TarInfo(path)
            member.size, member.mode = len(content), 0o755  # Modes are not stored, and a script must stay runnable.
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def unpack(packed: bytes) -> tuple[dict[str, bytes], list[str]]:
    """The files, and the names of links and the like. Raises InvalidInput unless a workspace can hold every file."""
    files: dict[str, bytes] = {}
    others: list[str] = []
    with tarfile.open(fileobj=io.BytesIO(packed), mode="r:", encoding="utf-8") as archive:
        for member in archive:
            path = member.name.removeprefix("./")
            if member.isfile() and (content := archive.extractfile(member)):
                _check(path, member.size, files)
                files[path] = content.read()
            elif not member.isdir():
                others.append(path)
    return files, others


def _check(path: str, size: int, files: Mapping[str, bytes]) -> None:
    if not _is_clean(path):
        raise InvalidInput(f"a file cannot be named {path!r}")
    if size > MAX_FILE_BYTES:
        raise InvalidInput(f"{path} has more than {MAX_FILE_BYTES} bytes")
    if len(files) >= MAX_WORKSPACE_FILES or size + sum(map(len, files.values())) > MAX_WORKSPACE_BYTES:
        raise InvalidInput(f"a workspace holds at most {MAX_WORKSPACE_FILES} files and {MAX_WORKSPACE_BYTES} bytes")


def _is_clean(path: str) -> bool:
    try:
        return clean_path(path) == path
    except InvalidInput:
        return False

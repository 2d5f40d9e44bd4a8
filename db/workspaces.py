"""The files that agents write, by workspace: one for each thread and each job."""

from collections.abc import Collection

from sqlalchemy import delete, insert, literal, select

from db.database import Session
from db.tables import FileRow, RunRow
from roundtable.errors import InvalidInput
from roundtable.limits import MAX_WORKSPACE_BYTES, MAX_WORKSPACE_FILES
from roundtable.tools.tool import StoredFile


def of_job(job_id: str) -> str:
    return f"job:{job_id}"


def of_draft(draft_id: str) -> str:
    """Where the files of a draft's talk go when its job is cleaned up."""
    return f"draft:{draft_id}"


def of_thread(thread_id: str) -> str:
    return f"thread:{thread_id}"


def files(session: Session, workspace: str) -> list[StoredFile]:
    rows = session.execute(select(FileRow.path, FileRow.size).where(FileRow.workspace == workspace))
    return [StoredFile(path=path, size=size) for path, size in sorted(rows)]


def read(session: Session, workspace: str, path: str) -> bytes | None:
    return session.scalar(select(FileRow.content).where(FileRow.workspace == workspace, FileRow.path == path))


def write(session: Session, run: RunRow, workspace: str, path: str, content: bytes) -> None:
    """A workspace has one live run, so that run's lock covers these limits too."""
    others = [file for file in files(session, workspace) if file.path != path]
    if len(others) >= MAX_WORKSPACE_FILES:
        raise InvalidInput(f"A workspace has at most {MAX_WORKSPACE_FILES} files.")
    if len(content) + sum(file.size for file in others) > MAX_WORKSPACE_BYTES:
        raise InvalidInput(f"A workspace has at most {MAX_WORKSPACE_BYTES // 2**20} MB.")
    for other in others:
        if other.path.startswith(f"{path}/") or path.startswith(f"{other.path}/"):
            raise InvalidInput(f"{path} and {other.path} cannot both exist: a file and a folder would share a name.")
    session.merge(FileRow(workspace=workspace, path=path, size=len(content), content=content))


def remove(session: Session, run: RunRow, workspace: str, path: str) -> None:
    session.execute(delete(FileRow).where(FileRow.workspace == workspace, FileRow.path == path))


def copy(session: Session, source: str, target: str, paths: Collection[str] | None = None) -> None:
    rows = select(literal(target), FileRow.path, FileRow.size, FileRow.content).where(FileRow.workspace == source)
    rows = rows if paths is None else rows.where(FileRow.path.in_(paths))
    session.execute(insert(FileRow).from_select(["workspace", "path", "size", "content"], rows))


def clear(session: Session, workspaces: Collection[str]) -> None:
    session.execute(delete(FileRow).where(FileRow.workspace.in_(workspaces)))

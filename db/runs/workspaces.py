"""The files that agents write, by workspace: one for each thread and each job."""

from collections.abc import Collection, Iterable

from sqlalchemy import delete, insert, literal, select, update

from db.core.database import Session
from db.tables import FileRow, RunRow
from roundtable.errors import InvalidInput
from roundtable.limits import MAX_WORKSPACE_BYTES, MAX_WORKSPACE_FILES
from roundtable.tools.tool import StoredFile


def of_job(job_id: str) -> str:
    return f"job:{job_id}"


def of_blind_seat(job_id: str) -> str:
    """Where a seat of a blind opening works until its turn is stored. Seats speak one at a time, so one will do."""
    return f"blind:{job_id}"


def of_seat(job_id: str, is_blind: bool) -> str:
    return of_blind_seat(job_id) if is_blind else of_job(job_id)


def of_thread(thread_id: str) -> str:
    return f"thread:{thread_id}"


def files(session: Session, workspace: str) -> list[StoredFile]:
    rows = session.execute(select(FileRow.path, FileRow.size).where(FileRow.workspace == workspace))
    return [StoredFile(path=path, size=size) for path, size in sorted(rows)]


def read(session: Session, workspace: str, path: str) -> bytes | None:
    return session.scalar(select(FileRow.content).where(FileRow.workspace == workspace, FileRow.path == path))


def write(
    session: Session, run: RunRow, workspace: str, path: str, content: bytes, bound_for: str | None = None
) -> None:
    """A workspace has one live run, so that run's lock covers these limits too.

    `bound_for` is one that its files will join, and so must fit in.
    """
    others = [file for file in files(session, workspace) if file.path != path]
    counted = [*others, *(files(session, bound_for) if bound_for else ())]
    if len(counted) >= MAX_WORKSPACE_FILES:
        raise InvalidInput(f"A workspace has at most {MAX_WORKSPACE_FILES} files.")
    if len(content) + sum(file.size for file in counted) > MAX_WORKSPACE_BYTES:
        raise InvalidInput(f"A workspace has at most {MAX_WORKSPACE_BYTES // 2**20} MB.")
    for other in others:
        if are_nested(path, other.path):
            raise InvalidInput(f"{path} and {other.path} cannot both exist: a file and a folder would share a name.")
    session.merge(FileRow(workspace=workspace, path=path, size=len(content), content=content))


def are_nested(one: str, other: str) -> bool:
    return one.startswith(f"{other}/") or other.startswith(f"{one}/")


def remove(session: Session, run: RunRow, workspace: str, path: str) -> None:
    session.execute(delete(FileRow).where(FileRow.workspace == workspace, FileRow.path == path))


def copy(session: Session, source: str, target: str, paths: Collection[str]) -> None:
    rows = select(literal(target), FileRow.path, FileRow.size, FileRow.content)
    rows = rows.where(FileRow.workspace == source, FileRow.path.in_(paths))
    session.execute(insert(FileRow).from_select(["workspace", "path", "size", "content"], rows))


def move(session: Session, source: str, path: str, target: str, new_path: str) -> None:
    moved = update(FileRow).where(FileRow.workspace == source, FileRow.path == path)
    session.execute(moved.values(workspace=target, path=new_path), execution_options={"synchronize_session": False})


def clear(session: Session, workspaces: Iterable[str]) -> None:
    session.execute(delete(FileRow).where(FileRow.workspace.in_(list(workspaces))))

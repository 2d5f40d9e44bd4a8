"""The files of a job's seats: what each turn may see of them, and how they stood after it."""

from collections.abc import Collection, Sequence
from itertools import count

from sqlalchemy import insert, literal, select

from db.core.database import Session
from db.runs import runs, workspaces
from db.tables import FileRow, FileVersionRow, RunRow
from roundtable.limits import MAX_PATH_CHARS
from roundtable.talk.turns import Turn
from roundtable.viewer import Viewer


def visible(session: Session, viewer: Viewer, job_id: str) -> str:
    return workspaces.of_job(runs.visible(session, viewer, "job", job_id).id)


def paths(session: Session, job_id: str) -> list[str]:
    return [file.path for file in workspaces.files(session, workspaces.of_job(job_id))]


def write(session: Session, run: RunRow, turn: int, is_blind: bool, path: str, content: bytes) -> None:
    if is_blind:
        workspaces.write(session, run, workspaces.of_blind_seat(run.id), path, content, workspaces.of_job(run.id))
    else:
        _remember(session, run, turn, path)
        workspaces.write(session, run, workspaces.of_job(run.id), path, content)


def remove(session: Session, run: RunRow, turn: int, is_blind: bool, path: str) -> None:
    if not is_blind:
        _remember(session, run, turn, path)
    workspaces.remove(session, run, workspaces.of_seat(run.id, is_blind), path)


def bring_out(session: Session, run: RunRow, turn: Turn) -> tuple[str, ...]:
    """Moves what a blind seat wrote into the job's workspace, and gives the paths that it has there.

    It could not know the others' names, so a file that would replace one of theirs goes in a folder of its own.
    """
    own, shared = workspaces.of_blind_seat(run.id), workspaces.of_job(run.id)
    written = [file.path for file in workspaces.files(session, own)]
    taken = [file.path for file in workspaces.files(session, shared)] if written else []
    moved = {}
    for path in written:
        moved[path] = _free_path(path, turn.agent_id, [*taken, *(each for each in written if each != path)])
        taken.append(moved[path])
        _remember(session, run, turn.number, moved[path])
        workspaces.move(session, own, path, shared, moved[path])
    return tuple(moved[path] for path in turn.files if path in moved)


def share(session: Session, source_id: str, run: RunRow, shared: Sequence[Turn], later: Sequence[Turn]) -> None:
    """Gives a fork or a retry the files as they stood after the turns that it shares, and their past."""
    source, target, version = workspaces.of_job(source_id), workspaces.of_job(run.id), FileVersionRow
    changes = select(version.path, version.turn).where(version.run_id == source_id, version.turn > len(shared))
    first_changed = dict(session.execute(changes.order_by(version.turn.desc())).all())
    first_written = {path: turn.number for turn in reversed(later) for path in turn.files}
    present = {file.path for file in workspaces.files(session, source)}
    workspaces.copy(session, source, target, present - first_changed.keys() - first_written.keys())
    for path, turn in first_changed.items():
        # A turn that was stored before versions were kept may have replaced it sooner. Then what it held is not known.
        is_known = turn <= first_written.get(path, turn)
        if is_known and (content := session.get_one(version, (source_id, turn, path)).content) is not None:
            session.add(FileRow(workspace=target, path=path, size=len(content), content=content))
    past = select(literal(run.id), version.turn, version.path, version.content)
    past = past.where(version.run_id == source_id, version.turn <= len(shared))
    session.execute(insert(version).from_select(["run_id", "turn", "path", "content"], past))


def delete_all(session: Session, job_ids: Collection[str]) -> None:
    workspaces.clear(session, [*map(workspaces.of_job, job_ids), *map(workspaces.of_blind_seat, job_ids)])


def _remember(session: Session, run: RunRow, turn: int, path: str) -> None:
    if session.get(FileVersionRow, (run.id, turn, path)) is None:
        before = workspaces.read(session, workspaces.of_job(run.id), path)
        session.add(FileVersionRow(run_id=run.id, turn=turn, path=path, content=before))


def _free_path(path: str, agent_id: str, taken: Collection[str]) -> str:
    folders = (agent_id if number == 1 else f"{agent_id}-{number}" for number in count(1))
    while any(path == other or workspaces.are_nested(path, other) for other in taken):
        folder, name = next(folders), path.rpartition("/")[2]
        path = f"{folder}/{name[-(MAX_PATH_CHARS - len(folder) - 1) :]}"
    return path

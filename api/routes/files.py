"""The files that agents wrote, in a thread or a job."""

from pathlib import PurePosixPath

from fastapi import APIRouter, Response

from api.downloads import DOWNLOAD_ROUTE, download
from api.errors import may_answer
from api.guards.sign_in import TheViewer
from api.service import Service, TheService
from db.jobs import job_files
from db.questions import threads
from db.runs import workspaces
from roundtable.errors import NotFound
from roundtable.tools.tool import StoredFile

router = APIRouter(prefix="/api", tags=["files"])


@router.get("/threads/{thread_id}/files", responses=may_answer(404))
async def list_thread_files(service: TheService, viewer: TheViewer, thread_id: str) -> list[StoredFile]:
    return await service.database.read(
        workspaces.files, await service.database.read(threads.files_of, viewer, thread_id)
    )


@router.get("/threads/{thread_id}/files/{path:path}", **DOWNLOAD_ROUTE)
async def get_thread_file(service: TheService, viewer: TheViewer, thread_id: str, path: str) -> Response:
    return await _download(service, await service.database.read(threads.files_of, viewer, thread_id), path)


@router.get("/roundtable-jobs/{job_id}/files", responses=may_answer(404))
async def list_job_files(service: TheService, viewer: TheViewer, job_id: str) -> list[StoredFile]:
    return await service.database.read(workspaces.files, await service.database.read(job_files.visible, viewer, job_id))


@router.get("/roundtable-jobs/{job_id}/files/{path:path}", **DOWNLOAD_ROUTE)
async def get_job_file(service: TheService, viewer: TheViewer, job_id: str, path: str) -> Response:
    return await _download(service, await service.database.read(job_files.visible, viewer, job_id), path)


async def _download(service: Service, workspace: str, path: str) -> Response:
    content = await service.database.read(workspaces.read, workspace, path)
    if content is None:
        raise NotFound(f"There is no file {path[:255]!r}.")
    return download(content, PurePosixPath(path).name)

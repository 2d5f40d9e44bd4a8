"""The groups `file:read` and `file:write`."""

import asyncio
from functools import partial

from roundtable.errors import InvalidInput, NotFound
from roundtable.limits import MAX_FILE_BYTES
from roundtable.models.calls import Json
from roundtable.tools.arguments import offset, parameters, string
from roundtable.tools.output import paged
from roundtable.tools.paths import clean_folder, clean_path
from roundtable.tools.tool import Kit, Outcome, Tool, Workspace

_PATH = string("The file's path in the workspace, such as notes/plan.md.")


def reading_kit(workspace: Workspace) -> Kit:
    ls = Tool(
        "ls",
        "List the files of the workspace, with their sizes.",
        parameters({}, {"path": string("A folder. Leave it out for the whole workspace.")}),
        partial(_list, workspace),
    )
    read_file = Tool(
        "read_file",
        "Read a text file of the workspace.",
        parameters({"path": _PATH}, {"offset": offset()}),
        partial(_read, workspace),
    )
    return Kit((ls, read_file))


def writing_kit(workspace: Workspace) -> Kit:
    write_file = Tool(
        "write_file",
        "Write a text file in the workspace, in place of any of that path. The user can download it.",
        parameters({"path": _PATH, "content": string("The whole text of the file.")}),
        partial(_write, workspace),
    )
    return Kit((write_file,))


async def _list(workspace: Workspace, arguments: Json) -> Outcome:
    folder = clean_folder(arguments.get("path", ""))
    files = [file for file in await workspace.files() if not folder or f"{file.path}/".startswith(f"{folder}/")]
    if folder and not files:
        raise NotFound(f"There is no folder {folder} in the workspace.")
    lines = sorted(f"{file.path} ({file.size} bytes)" for file in files)
    return Outcome(text="\n".join(lines) or "The workspace is empty.")


async def _read(workspace: Workspace, arguments: Json) -> Outcome:
    path = clean_path(arguments["path"])
    content = await workspace.read(path)
    if content is None:
        raise NotFound(f"There is no file {path} in the workspace. `ls` lists the files.")
    text = await asyncio.to_thread(_decode, path, content)
    return Outcome(text=paged(text, arguments.get("offset", 0)) or f"{path} is empty.")


def _decode(path: str, content: bytes) -> str:
    try:
        return content.decode()
    except UnicodeDecodeError:
        raise InvalidInput(f"{path} is not text. It has {len(content)} bytes.") from None


async def _write(workspace: Workspace, arguments: Json) -> Outcome:
    path, content = clean_path(arguments["path"]), arguments["content"].encode()
    if arguments["path"].rstrip().endswith("/"):
        raise InvalidInput("That path names a folder. Give a file's, like notes/plan.md; its folders are implied.")
    if len(content) > MAX_FILE_BYTES:
        raise InvalidInput(f"A file has at most {MAX_FILE_BYTES} bytes.")
    await workspace.write(path, content)
    return Outcome(text=f"Wrote {path} ({len(content)} bytes).", written=(path,))

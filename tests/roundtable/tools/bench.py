"""A home, a workspace and a knowledge base to open toolboxes on."""

import json

import yaml

from roundtable.agents.agent import Agent
from roundtable.errors import InvalidInput
from roundtable.limits import MAX_WORKSPACE_FILES
from roundtable.models.calls import ToolCall
from roundtable.settings import Settings
from roundtable.tools.tool import StoredFile
from roundtable.tools.toolbox import open_toolbox


class MemoryWorkspace:
    def __init__(self):
        self.contents = {}

    async def files(self):
        return [StoredFile(path=path, size=len(content)) for path, content in self.contents.items()]

    async def read(self, path):
        return self.contents.get(path)

    async def write(self, path, content):
        if any(other.startswith(f"{path}/") or path.startswith(f"{other}/") for other in self.contents):
            raise InvalidInput("A file and a folder cannot share a name.")
        if len(self.contents.keys() | {path}) > MAX_WORKSPACE_FILES:
            raise InvalidInput("The workspace is full.")
        self.contents[path] = content

    async def remove(self, path):
        del self.contents[path]


class MemoryKnowledge:
    def __init__(self):
        self.hits = []

    async def search(self, query, count):
        return [hit for hit in self.hits if query in hit.passage][:count]

    async def tables(self, among=None):
        return []


class Bench:
    def __init__(self, home):
        home.mkdir()
        self.home, self.settings = home, Settings(home=home)
        self.workspace, self.knowledge = MemoryWorkspace(), MemoryKnowledge()

    def switch_on(self, *names, **options):
        groups = [{"name": name, **options} for name in names]
        self.settings.config_file.write_text(yaml.safe_dump({"tool_groups": groups}))

    def extend(self, **extensions):
        (self.home / "extensions_config.json").write_text(json.dumps(extensions))

    def add_skill(self, path, content):
        (file := self.home / "skills" / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def open(self, **agent):
        seat = Agent(id="seat", name="Seat", soul="You advise.", **agent)
        return open_toolbox(self.settings, seat, self.workspace, self.knowledge)

    async def offered(self, **agent):
        async with self.open(**agent) as toolbox:
            return [schema["function"]["name"] for schema in toolbox.schemas]

    async def call(self, tool, written=None, /, **arguments):
        async with self.open() as toolbox:
            return await toolbox.call(call_of(tool, written, **arguments))


def call_of(tool, written=None, /, **arguments):
    return ToolCall(name=tool, arguments=json.dumps(arguments) if written is None else written)

"""A knowledge base as one process sees it."""

from dataclasses import dataclass
from io import BytesIO

from db.core.database import Database
from db.knowledge import documents, knowledge_base, uploads
from db.knowledge.shelf import Shelf
from roundtable.settings import Settings
from roundtable.viewer import Viewer


@dataclass(frozen=True)
class Base:
    settings: Settings
    database: Database
    user: str

    async def add(self, name, content, replaces=None):
        file = BytesIO(content.encode() if isinstance(content, str) else content)
        added = await uploads.add(self.database, self.user, name, file, replaces and replaces.id)
        await knowledge_base.embed_new(self.settings, self.database, self.user)
        return await self.database.read(documents.get, Viewer(self.user, is_admin=False), added)

    def shelf(self, among=None):
        return Shelf(self.settings, self.database, self.user, among and [document.id for document in among])

    async def search(self, query, count=5, among=None):
        ids = None if among is None else [document.id for document in among]
        return await knowledge_base.search(self.settings, self.database, self.user, query, count, ids)

    async def files_for(self, query, **options):
        return [hit.file_name for hit in await self.search(query, **options)]

    async def remove(self, document):
        await self.database.write(documents.delete, Viewer(self.user, is_admin=False), document.id)

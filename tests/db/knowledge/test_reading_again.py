"""Documents that an earlier release read."""

import json
import zlib
from uuid import uuid4

import pytest

from db.knowledge import documents, uploads
from db.tables import BatchRow, DocumentPartRow, DocumentRow, VectorsRow
from roundtable.viewer import Viewer


async def stored_before(base, name, content, *texts):
    """As the first format has it: passages of four fields, and nothing else derived."""
    row = DocumentRow(id=uuid4().hex, user_id=base.user, file_name=name, size=len(content), passages=len(texts))
    packed = zlib.compress("\n".join(json.dumps([text, "prose", [2, None, None], ""]) for text in texts).encode())

    def store(session):
        session.add(row)
        session.flush()
        session.add(DocumentPartRow(document_id=row.id, number=0, content=content))
        session.add(BatchRow(document_id=row.id, number=0, size=len(texts), packed=packed))
        session.add(VectorsRow(document_id=row.id, number=0, embedder="any", packed=b"1234"))

    await base.database.write(store)
    return row


async def has_vectors(base, row):
    return await base.database.read(lambda session: session.get(VectorsRow, (row.id, 0))) is not None


@pytest.mark.process
async def test_it_is_found_as_it_was_until_it_is_read_again_from_its_bytes(base, elsewhere):
    row = await stored_before(base, "shops.csv", b"Shop,Rent\nMill,400\nQuay,600", "Mill: Quay | 400: 600")
    assert [hit.passage for hit in await elsewhere.search("quay")] == ["Mill: Quay | 400: 600"]
    await uploads.bring_up_to_date(base.database, [row.id])
    assert [hit.passage for hit in await elsewhere.search("quay")] == ["Shop: Quay | Rent: 600"]
    assert (await base.shelf().query("SELECT SUM(Rent) FROM shops", 5))[0].rows == [[1000]]
    assert not await has_vectors(base, row)


async def test_vectors_are_kept_where_the_passages_read_as_before(base):
    row = await stored_before(base, "a.txt", b"Tea.", "Tea.")
    await uploads.bring_up_to_date(base.database, [row.id])
    assert await has_vectors(base, row)


@pytest.mark.process
async def test_one_that_is_now_refused_keeps_its_passages_and_says_so(base):
    row = await stored_before(base, "a.pdf", b"%PDF-1.4 broken", "The rent is 400.")
    await uploads.bring_up_to_date(base.database, [row.id])
    assert [(hit.passage, hit.page) for hit in await base.search("rent")] == [("The rent is 400.", 2)]
    [warning] = (await base.database.read(documents.get, Viewer(base.user, False), row.id)).warnings
    assert "could not be read again" in warning

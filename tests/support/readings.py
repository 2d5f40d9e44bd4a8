"""What comes of reading a file, given by its name and its bytes or text."""

from roundtable.documents.layout import lay_out
from roundtable.documents.passages import Passage
from roundtable.documents.readers import elements_of
from roundtable.documents.reading import Reading, read
from roundtable.documents.structure import Grid, Table


def passages(name: str, content: bytes | str) -> list[Passage]:
    return [passage for batch in _read(name, content).batches for passage in batch.passages()]


def texts(name: str, content: bytes | str) -> list[str]:
    return [passage.text for passage in passages(name, content)]


def markdown(name: str, content: bytes | str) -> str:
    return "".join(passage.lead + passage.body for passage in passages(name, content)).strip()


def warnings(name: str, content: bytes | str) -> list[str]:
    return [warning.en for warning in _read(name, content).warnings]


def tables(name: str, content: bytes | str) -> list[Table]:
    elements = elements_of(name, _bytes(content))
    blocks = (block for each in elements for block in (lay_out(each) if isinstance(each, Grid) else [each]))
    return [block for block in blocks if isinstance(block, Table)]


def _read(name: str, content: bytes | str) -> Reading:
    return read(name, _bytes(content))


def _bytes(content: bytes | str) -> bytes:
    return content.encode() if isinstance(content, str) else content

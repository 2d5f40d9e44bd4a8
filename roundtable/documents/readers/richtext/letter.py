"""An e-mail, whichever way it was saved."""

from collections.abc import Iterable, Iterator, Mapping

from roundtable.documents.readers.richtext.attachments import Attachments
from roundtable.documents.readers.richtext.parts import Part, finished, is_small
from roundtable.documents.structure import Element, Heading, Paragraph


def letter(
    subject: str, fields: Mapping[str, str], body: Iterable[Part], files: Iterable[tuple[str, bytes]]
) -> Iterator[Element]:
    attachments = Attachments()
    if subject:
        yield Heading(subject)
    if lines := [f"{name}: {text}" for name, text in fields.items() if text]:
        yield Paragraph("\n".join(lines))
    yield from finished(body)
    for name, content in files:
        if not is_small(content):  # As the logo of a signature is.
            yield from attachments.under_heading(name, content)

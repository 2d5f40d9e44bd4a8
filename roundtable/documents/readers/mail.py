"""E-mail (.eml), and a page that is saved with its pictures in the same form (.mht)."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import unquote
from mimetypes import guess_extension
from urllib.parse import unquote_to_bytes

from roundtable.documents.readers import text as plain_text
from roundtable.documents.readers.html.page import page_parts
from roundtable.documents.readers.richtext.letter import letter
from roundtable.documents.readers.richtext.parts import Part, Picture
from roundtable.documents.structure import Element
from roundtable.files import decode

# Mail programs name the narrow charset and write the wide one.
_WIDER = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "iso-8859-1": "cp1252"}
# Spaces in these places, which a copied message may have, keep the parser from finding or decoding its body.
_PADDING = re.compile(rb"^(Content-Transfer-Encoding: *[\w-]+)?[ \t]++(?=\r?$)", re.IGNORECASE | re.MULTILINE)
_NO_CONTENT = ("pkcs7-signature", "x-pkcs7-signature", "pgp-signature")


def elements(content: bytes) -> Iterator[Element]:
    content = _PADDING.sub(lambda found: found[1] or b"", content.removeprefix(BOM_UTF8).lstrip())
    # The newer policy turns a header's undeclared GBK into replacement characters.
    message = message_from_bytes(content, policy=policy.compat32)
    leaves = list(_leaves(message))
    pages = {part: _text(part) for part in leaves if _is_body(part)}
    markup = "".join(pages.values())
    pictures: dict[str, bytes] = {}
    files: list[tuple[str, bytes]] = []
    for part in leaves:
        if part in pages:
            continue
        addresses = [each for each in _addresses(part) if each in markup]
        if addresses and part.get_content_maintype() == "image":
            pictures |= dict.fromkeys(addresses, _bytes(part))
        elif _name(part) or "Content-Location" not in part:  # Else a saved page's styles, scripts and fonts.
            files.append(
                (_name(part) or f"{len(files) + 1}{guess_extension(part.get_content_type()) or ''}", _bytes(part))
            )
    body: list[Part] = []
    for part, text in pages.items():
        body += page_parts(text, pictures) if part.get_content_subtype() == "html" else plain_text.elements(text)
    body += map(Picture, pictures.values())  # One that the page has shown is not read again.
    fields = {name: _header(message, name) for name in ("From", "To", "Cc", "Date")}
    if "Snapshot-Content-Location" in message:
        return letter("", {}, body, files)
    return letter(_header(message, "Subject"), fields, body, files)


def _leaves(part: Message) -> Iterator[Message]:
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield from [] if part.get_content_subtype() in _NO_CONTENT else [part]
        return
    children = [list(_leaves(child)) for child in part.get_payload() if isinstance(child, Message)]
    if part.get_content_subtype() == "alternative":  # Only HTML keeps tables and struck-out text.
        children = sorted(children, key=lambda each: [_is_page(each), any(map(_is_body, each))])[-1:]
    yield from (leaf for child in children for leaf in child)


def _is_page(leaves: list[Message]) -> bool:
    return any(leaf.get_content_type() == "text/html" and _bytes(leaf).strip() for leaf in leaves)


def _is_body(part: Message) -> bool:
    is_attached = part.get_content_disposition() == "attachment" or _name(part)
    return part.get_content_type() in ("text/plain", "text/html") and not is_attached


def _addresses(part: Message) -> list[str]:
    """By which the page may refer to it. Word gives the folder and the name alone."""
    location, key = _header(part, "Content-Location"), _header(part, "Content-ID").strip("<>")
    return [each for each in (key and f"cid:{key}", location, "/".join(location.split("/")[-2:])) if each]


def _name(part: Message) -> str:
    readable = Message()
    for header in ("Content-Type", "Content-Disposition"):
        readable[header] = _raw_header(part, header)
    name = _decoded_words(unquote(readable.get_filename() or ""))
    if part.get_content_type() == "message/rfc822" and not name.lower().endswith(".eml"):
        inner = part.get_payload(0)
        return f"{name or (isinstance(inner, Message) and _header(inner, 'Subject')) or 'message'}.eml"
    return _decoded(unquote_to_bytes(name), "utf-8") if name.count("%") > 2 else name


def _bytes(part: Message) -> bytes:
    if part.is_multipart():
        return b"".join(each.as_bytes() for each in part.get_payload() if isinstance(each, Message))
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _text(part: Message) -> str:
    text = _decoded(_bytes(part), part.get_content_charset()).replace("\r\n", "\n")
    if str(part.get_param("format")).lower() != "flowed":
        return text
    return text.replace(" \n", "" if str(part.get_param("delsp")).lower() == "yes" else " ")


def _header(part: Message, name: str) -> str:
    return _decoded_words(_raw_header(part, name))


def _raw_header(part: Message, name: str) -> str:
    raw = next((text for key, text in part.raw_items() if key.lower() == name.lower()), "")
    return " ".join(_decoded(raw.encode("utf-8", "surrogateescape"), "utf-8").split())


def _decoded_words(text: str) -> str:
    try:
        words = decode_header(text)
    except HeaderParseError:
        return text
    return "".join(
        word if isinstance(word, str) else _decoded(word, charset or "raw-unicode-escape") for word, charset in words
    )


def _decoded(content: bytes, charset: str | None) -> str:
    try:
        return content.decode(_WIDER.get(charset or "", charset or "utf-8"))
    except (LookupError, ValueError):
        return decode(content) or content.decode(errors="replace")

import struct
from email.message import EmailMessage

from roundtable.documents.readers.richtext.attachments import DEEPEST, MOST_FILES
from tests.support.documents import Heading, docx, pptx
from tests.support.office import compound_file, png
from tests.support.readings import markdown, texts, warnings


def mail(subject, text, files=None):
    message = EmailMessage()
    message["Subject"] = subject
    message.set_content(text)
    for name, content in (files or {}).items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message


def test_a_mail_is_read_from_its_html_under_its_subject():
    message = mail("报价", "900 800")
    message["From"] = "李梅 <mei@example.com>"
    message.add_alternative("<s>900</s> 800", "html")
    assert texts("a.eml", bytes(message)) == ["报价\nFrom: 李梅 <mei@example.com>\n~~900~~ 800"]


def test_gbk_is_read_where_it_is_not_declared_or_is_called_gb2312():
    text = "Subject: 最终报价单已经确认\nContent-Type: text/plain; charset=gb2312\n\n朱镕基"
    assert texts("a.eml", text.encode("gbk")) == ["最终报价单已经确认\n朱镕基"]


def test_an_attachment_stands_under_its_name_on_each_of_its_slides():
    files = {"合同.docx": docx(Heading("Rent"), "800"), "logo.png": png(60), "b.pptx": pptx(["One", "1"], ["Two", "2"])}
    content = bytes(mail("Offer", "See these.", files))
    assert texts("a.eml", content)[1:] == [
        "附件：合同.docx\nRent\n800",
        "Attachment: b.pptx\nOne\n1",
        "Attachment: b.pptx\nTwo\n2",
    ]
    assert "# 附件：合同.docx\n\n## Rent" in markdown("a.eml", content)
    assert warnings("a.eml", content) == []


def test_an_attachment_that_cannot_be_read_is_named_and_the_rest_is_read():
    content = bytes(mail("Offer", "Hello.", {"a.rar": b"Rar!\0", "b.docx": docx("x")[:900], "c.txt": b"Last."}))
    assert texts("a.eml", content) == ["Offer\nHello.", "Attachment: c.txt\nLast."]
    assert warnings("a.eml", content) == [
        "The attachment a.rar was not read: its format cannot be read.",
        "The attachment b.docx was not read: it is damaged.",
    ]


def test_forwarded_mail_is_read_to_a_limited_depth():
    message = mail("Last", "Too deep.")
    for depth in range(DEEPEST, -1, -1):
        inner, message = message, mail(f"Level {depth}", f"Text {depth}.")
        message.add_attachment(inner)
    assert [text.splitlines()[-1] for text in texts("a.eml", bytes(message))] == [f"Text {at}." for at in range(4)]
    assert "The attachment Last.eml was not read: there is too much" in warnings("a.eml", bytes(message))[0]


def test_attachments_at_every_depth_share_one_limit():
    inner = mail("Inner", "Hello.", {f"{at}.txt": b"Hello." for at in range(MOST_FILES - 1)})
    content = bytes(mail("Outer", "Hello.", {"inner.eml": bytes(inner), "late.txt": b"Hello."}))
    assert [warning.partition(" was")[0] for warning in warnings("a.eml", content)] == ["The attachment late.txt"]


def test_an_outlook_message_is_read_with_its_attachment():
    folder = "__attach_version1.0_#00000000/"
    content = compound_file(
        {
            "__properties_version1.0": bytes(32) + struct.pack("<IIQ", 0x00390040, 0, 116444736000000000),
            "__substg1.0_0037001F": "报价".encode("utf-16-le"),
            "__substg1.0_1000001F": "共 800 元。".encode("utf-16-le"),
            f"{folder}__substg1.0_3707001F": "a.txt".encode("utf-16-le"),
            f"{folder}__substg1.0_37010102": b"Terms.",
        }
    )
    assert texts("a.msg", content) == ["报价\nDate: 1970-01-01 00:00 UTC\n共 800 元。", "Attachment: a.txt\nTerms."]


def test_spaces_at_the_ends_of_lines_do_not_hide_the_body():
    assert texts("a.eml", "Subject: Offer \nContent-Transfer-Encoding: base64 \n \nSGVsbG8u \n") == ["Offer\nHello."]


def test_a_saved_page_is_read_without_its_styles_and_scripts():
    part = "--b\nContent-Type: {}\nContent-Location: {}\n\n{}\n".format
    parts = part("text/html", "a.html", "<p>Hello.") + part("text/css", "a.css", "p {}")
    page = f'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n{parts}--b--\n'
    assert (texts("a.mht", page), warnings("a.mht", page)) == (["Hello."], [])

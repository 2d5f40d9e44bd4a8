import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from roundtable.documents.readers import elements_of, image, pdf
from roundtable.documents.structure import Grid, Heading, Item, Paragraph, Progress, Unread
from roundtable.errors import InvalidInput
from tests.support.pdfs import HEIGHT, WIDTH, drawn, lines, picture, text
from tests.support.scans import picture_of, rent_on, saved_picture, scanned_lease

QUOTE = ["Shop awning, fitted: $3,280", "Valid for thirty days."]
CHECK = "Text on {} was read by OCR. Check its figures against the original."
ORIENTATION = 0x0112


def read(content):
    return list(elements_of("a", content))


def prose(found):
    return [each.text for each in found if isinstance(each, Heading | Paragraph | Item)]


def unread(found):
    return [each.en for each in found if isinstance(each, Unread)]


def whole_page(written):
    return picture(0, 0, WIDTH, HEIGHT, picture_of(written, (800, 1130)))


def outlines(written):
    import cv2

    contours, _ = cv2.findContours((np.array(picture_of(written).resize((3600, 1200))) < 128).astype("u1"), 1, 2)
    paths = ([f"{x / 8} {HEIGHT - 200 - y / 8}" for x, y in contour[:, 0]] for contour in contours)
    return " ".join(f"{first} m {' l '.join(rest)} l h" for first, *rest in paths) + " f*"


def turned_by_exif():
    exif = Image.Exif()
    exif[ORIENTATION] = 6
    return saved_picture(picture_of(QUOTE).rotate(90, expand=True), "JPEG", exif=exif)


def transparent():
    clear = Image.new("RGBA", (900, 300))
    clear.putalpha(picture_of(QUOTE).point(lambda shade: 255 - shade))
    return saved_picture(clear)


@pytest.mark.process
def test_a_scanned_page_is_laid_out_like_any_other():
    found = read(scanned_lease())
    [grid] = [each for each in found if isinstance(each, Grid)]
    assert found[:3] == [Progress(0, 1), Progress(1, 1), Heading("Schedule 1", 1, grid.spot)]
    assert [[cell.text for cell in row] for row in grid.rows] == [
        ["Unit", "Rent", "Deposit"],
        ["Shop 1", rent_on(1), "77,200"],
        ["Yard", "", "4,100"],
    ]
    assert len(prose(found)) == 11
    assert unread(found) == [CHECK.format("page 1")]


@pytest.mark.process
def test_chinese_is_read_simplified_and_traditional_with_what_is_struck_out_or_raised():
    found = read((Path(__file__).parent / "notice.png").read_bytes())
    assert prose(found) == ["每月租金~~四万二千~~三万六千元。", "押金於交屋後十四日內退還。", "门锁保修10⁶次。"]


@pytest.mark.process
@pytest.mark.parametrize(
    "make",
    [
        turned_by_exif,
        transparent,
        lambda: saved_picture(picture_of(QUOTE).rotate(184, Image.Resampling.BICUBIC, True, fillcolor=255)),
        lambda: saved_picture(Image.fromarray(np.array(picture_of(QUOTE)).astype("u2") * 200 + 300)),
    ],
    ids=["exif", "transparent", "upside down and skewed", "16 bits"],
)
def test_a_photo_is_read_however_it_is_stored(make):
    assert prose(read(make())) == QUOTE


@pytest.mark.process
def test_a_picture_with_no_text_yields_only_progress():
    assert read(saved_picture(Image.radial_gradient("L"))) == [Progress(0, 1), Progress(1, 1)]


@pytest.mark.process
def test_pages_of_a_tiff_past_the_limit_are_named(monkeypatch):
    monkeypatch.setattr(image, "MAX_OCR_PAGES", 2)
    first, *rest = (picture_of([f"Rent is {number},500."]) for number in range(1, 5))
    found = read(saved_picture(first, "TIFF", save_all=True, append_images=rest))
    assert [(each.spot.page, each.text) for each in found if isinstance(each, Paragraph)] == [
        (1, "Rent is 1,500."),
        (2, "Rent is 2,500."),
    ]
    assert "on pages 3–4 were not read" in unread(found)[1]


@pytest.mark.process
def test_a_stamped_scan_among_pages_of_text_is_read_and_those_past_the_limit_are_named(monkeypatch):
    monkeypatch.setattr(pdf, "MAX_OCR_PAGES", 1)
    found = read(
        drawn(text(50, 200, "See over."), whole_page(QUOTE) + text(50, 500, "Received."), whole_page(["More"]))
    )
    assert prose(found) == ["See over.", *QUOTE, "Received."]
    assert unread(found)[0] == CHECK.format("page 2")
    assert "on page 3 were not read" in unread(found)[1]


@pytest.mark.process
def test_a_picture_on_a_page_of_text_is_read_in_its_place():
    page = lines(50, 150, "Their quote:") + picture(50, 170, 450, 150, picture_of(QUOTE)) + lines(50, 350, "We agreed.")
    assert prose(read(drawn(page))) == ["Their quote:", *QUOTE, "We agreed."]


@pytest.mark.process
@pytest.mark.parametrize(
    "make",
    [lambda: f"BT /G 14 Tf 50 600 Td ({QUOTE[0]}) Tj 0 -30 Td ({QUOTE[1]}) Tj ET", lambda: outlines(QUOTE)],
    ids=["garbled", "outlines"],
)
def test_text_that_only_looks_right_is_read_by_its_look(make):
    found = read(drawn(make()))
    assert (prose(found), unread(found)) == (QUOTE, [CHECK.format("page 1")])


@pytest.mark.process
def test_a_long_notice_at_its_foot_does_not_hide_a_scan():
    notice = lines(50, 780, *["Downloaded from the archive of the county, for private study and for nothing else."] * 4)
    assert prose(read(drawn(whole_page(QUOTE) + notice)))[:2] == QUOTE


def test_a_scan_with_a_text_layer_of_its_own_is_not_read_again():
    found = read(drawn(whole_page(QUOTE) + text(40, 50, "From the layer.", state="3 Tr")))
    assert (prose(found), unread(found)) == (["From the layer."], [CHECK.format("page 1")])
    assert not any(isinstance(each, Progress) for each in found)


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda: b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "heic_picture"),
        (lambda: saved_picture(Image.new("1", (12_000, 12_000))), "picture_too_large"),
    ],
)
def test_a_picture_that_cannot_be_read_is_refused(make, code):
    with pytest.raises(InvalidInput) as refused:
        read(make())
    assert refused.value.code == code


@pytest.mark.process
def test_a_pdf_of_text_loads_no_ocr_and_telemetry_is_off_before_any_could():
    script = (
        "import os, sys; os.environ.pop('ORT_DISABLE_TELEMETRY', None)\n"
        "from roundtable.documents.readers.pdf import elements; list(elements(sys.stdin.buffer.read()))\n"
        "print({'onnxruntime', 'cv2'} & set(sys.modules), os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    ran = subprocess.run([sys.executable, "-c", script], input=drawn(text(50, 200, "Hello.")), capture_output=True)
    assert ran.stdout.split() == [b"set()", b"1"]

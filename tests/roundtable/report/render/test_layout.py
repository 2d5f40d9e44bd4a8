"""The page in a real browser."""

import shutil

import pytest
from playwright.async_api import async_playwright, expect

from roundtable.report.render.html import CONTENT_SECURITY_POLICY, render_html
from tests.roundtable.report.talks import CHINESE, ENGLISH, saying_everywhere

_CHROMIUM = shutil.which("chromium")
_WIDE_TABLE = "|" + " Quarter |" * 16 + "\n|" + "---|" * 16 + "\n|" + " 1,000,000 |" * 16
_TOO_WIDE = f"{'W' * 300}\n\n{_WIDE_TABLE}\n\n```\n{'x' * 300}\n```"
_A4_TEXT_WIDTH = 665
_MISPLACED_LABELS = """[...document.querySelectorAll("svg")].flatMap((svg) => {
  const frame = svg.getBoundingClientRect(), labels = [...svg.querySelectorAll("text")];
  const boxes = labels.map((label) => label.getBoundingClientRect());
  const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right &&
    a.top + 4 < b.bottom && b.top + 4 < a.bottom;
  const leaves = (a) => a.left < frame.left - 1 || a.right > frame.right + 1 || a.bottom > frame.bottom + 2;
  return labels.filter((_, at) => leaves(boxes[at]) || boxes.some((box) => meet(box, boxes[at])));
}).map((label) => label.textContent)"""
_FRAME_AS_THE_APP_DOES = """(html) => document.body.append(Object.assign(document.createElement("iframe"), {
  sandbox: "allow-same-origin", src: URL.createObjectURL(new Blob([html], {type: "text/html"})),
  width: 900, height: 600,
}))"""

pytestmark = [pytest.mark.process, pytest.mark.skipif(not _CHROMIUM, reason="needs Chromium")]


@pytest.fixture
async def page():
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=_CHROMIUM, args=["--disable-background-networking", "--disable-component-update"]
        )
        yield await browser.new_page()


async def test_nothing_is_wider_than_the_screen_or_the_paper(page):
    for talk in [ENGLISH, CHINESE, saying_everywhere(_TOO_WIDE), saying_everywhere(_TOO_WIDE).but(content=None)]:
        await page.set_content(render_html(talk.report(small_model=True)))
        for media, width in [("screen", 390), ("screen", 1440), ("print", _A4_TEXT_WIDTH)]:
            await page.emulate_media(media=media)
            await page.set_viewport_size({"width": width, "height": 900})

            assert await page.evaluate("document.documentElement.scrollWidth") <= width, media


async def test_no_label_leaves_its_picture_or_covers_another(page):
    for label in ("不贷款的前提下，明年可以动用的全部资金" * 4, "What the company can spend, MOMENTUM 45% " * 4):
        await page.set_content(render_html(saying_everywhere(label).report()))
        for width in (390, 1440):
            await page.set_viewport_size({"width": width, "height": 900})

            assert await page.evaluate(_MISPLACED_LABELS) == []


@pytest.mark.parametrize("place", ["file", "route", "frame"])
async def test_a_citation_leads_to_its_passage(page, place, tmp_path):
    html, address = render_html(CHINESE.report()), "http://report.invalid/"  # Answered below, within the browser.
    if place == "file":
        (path := tmp_path / "方案总览.html").write_text(html, encoding="utf-8")
        address = path.as_uri()
    else:
        headers = {"Content-Security-Policy": CONTENT_SECURITY_POLICY} if place == "route" else {}
        body = html if place == "route" else "<body></body>"
        await page.route("**/*", lambda route: route.fulfill(body=body, content_type="text/html", headers=headers))
    await page.goto(address)
    if place == "frame":
        await page.evaluate(_FRAME_AS_THE_APP_DOES, html)
    report = page.frame_locator("iframe") if place == "frame" else page

    await report.locator("a.cite").first.click()

    await expect(report.locator(":target")).to_contain_text("864,000")
    await expect(report.locator(":target")).to_be_in_viewport()

"""The page in a real browser."""

import shutil

import pytest
from playwright.async_api import async_playwright

from roundtable.report.html import render_html
from tests.report.talks import CHINESE, ENGLISH, saying_everywhere

_CHROMIUM = shutil.which("chromium")
_WIDE_TABLE = "|" + " Quarter |" * 16 + "\n|" + "---|" * 16 + "\n|" + " 1,000,000 |" * 16
_TOO_WIDE = f"{'W' * 300}\n\n{_WIDE_TABLE}\n\n```\n{'x' * 300}\n```"
_A4_TEXT_WIDTH = 665


@pytest.mark.skipif(not _CHROMIUM, reason="needs Chromium")
async def test_nothing_is_wider_than_the_screen_or_the_paper():
    talks = [ENGLISH, CHINESE, saying_everywhere(_TOO_WIDE), saying_everywhere(_TOO_WIDE).but(content=None)]
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=_CHROMIUM, args=["--disable-background-networking", "--disable-component-update"]
        )
        page = await browser.new_page()
        for talk in talks:
            await page.set_content(render_html(talk.report(small_model=True)))
            for media, width in [("screen", 390), ("screen", 1440), ("print", _A4_TEXT_WIDTH)]:
                await page.emulate_media(media=media)
                await page.set_viewport_size({"width": width, "height": 900})

                assert await page.evaluate("document.documentElement.scrollWidth") <= width, media

"""Draws the README's pictures again, from the invented sample talks."""

import threading
from pathlib import Path

import typer
from playwright.sync_api import Browser, expect

from benchmarks import sample_lease
from benchmarks.bench import bench
from roundtable.report.render.html import render_html
from tests.roundtable.report.talks import ENGLISH
from tests.support.browser import chromium, local_page
from tests.support.meetings import dispatch, turns_in
from tests.support.processes import Service
from tests.support.provider import Call, Say

_IMAGES = Path(__file__).parent.parent / "docs" / "images"
_SEATS = ["strategy", "finance", "legal", "engineering"]
_PROPOSAL = "PROPOSAL: Pilot for six months with one reseller in 30 clinics, and launch only if 20 of them pay."
_SPOKEN = "These are estimates for eighteen months, at €140 a clinic a month."


def main() -> None:
    with chromium() as browser:
        _draw_report(browser)
        _draw_chain(browser)
        _draw_worksheets(browser)


def _draw_report(browser: Browser) -> None:
    with local_page(browser, viewport={"width": 1040, "height": 1140}, device_scale_factor=1.5) as (page, _):
        page.set_content(render_html(ENGLISH.report()))
        page.screenshot(path=_IMAGES / "report.png")


def _draw_chain(browser: Browser) -> None:
    """In the second cycle, while Finance speaks."""
    drawn = threading.Event()

    def script(call: Call) -> Say:
        if call.role == "leader":
            is_later = turns_in(call, "seat")
            return (
                dispatch(_SEATS, "Test the pilot.", _PROPOSAL) if is_later else dispatch(_SEATS, "Weigh the options.")
            )
        if call.agent == "finance" and turns_in(call, "seat") > len(_SEATS):
            return Say(_SPOKEN, chunks=1, hold=drawn)
        return Say("A pilot buys the evidence.\nPOSITION: agree")

    with bench() as setting, Service(setting.environment) as service:
        setting.provider.script = script
        job = service.api.start(ENGLISH.table.intent, selectedAgents=_SEATS)
        look = {"viewport": {"width": 1280, "height": 800}, "locale": "en", "color_scheme": "dark"}
        with local_page(browser, **look) as (page, _):
            page.goto(f"{service.url}/drafts/{job['draftId']}/2")
            page.get_by_role("button", name="Dispatch chain").click()
            expect(page.get_by_role("dialog")).to_contain_text(_SPOKEN, timeout=60_000)
            page.get_by_role("dialog").screenshot(path=_IMAGES / "chain.png", animations="disabled")
        service.api.act(job, "cancel")
        drawn.set()


def _draw_worksheets(browser: Browser) -> None:
    """The panel beside the two turns that made it, and beside the brief."""
    with bench() as setting, Service(setting.environment) as service:
        for language, lease in sample_lease.LEASES.items():
            setting.provider.script = lease.script
            name, text = lease.document
            attached = [service.api.add_document(name, text.encode())["id"]]
            job = service.api.start(
                lease.intent, selectedAgents=sample_lease.SEATS, documentIds=attached, blindOpening=False
            )
            service.api.wait(job)
            with local_page(browser, viewport={"width": 1280, "height": 900}, locale=language) as (page, _):
                page.goto(f"{service.url}/drafts/{job['draftId']}/2")
                expect(page.locator("aside [aria-busy=false]")).to_be_visible(timeout=60_000)
                page.locator("[data-turn='2']").evaluate("it => scrollBy(0, it.getBoundingClientRect().top - 186)")
                suffix = "" if language == "en" else f".{language}"
                page.screenshot(path=_IMAGES / f"worksheet{suffix}.png", animations="disabled")
                page.set_viewport_size({"width": 1280, "height": 1000})
                page.goto(f"{service.url}/drafts/{job['draftId']}/3")
                expect(page.frame_locator("iframe").locator("h1")).to_be_visible()
                expect(page.locator("aside [aria-busy=false]")).to_be_visible(timeout=60_000)
                page.screenshot(path=_IMAGES / f"brief{suffix}.png", animations="disabled")


if __name__ == "__main__":
    typer.run(main)

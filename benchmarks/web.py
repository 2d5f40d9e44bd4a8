"""How the web app bears a talk of 130 long turns, in Chromium."""

import statistics
import time

import typer
from playwright.sync_api import Browser, Page, expect

from benchmarks.bench import bench
from tests.support.browser import chromium, local_page
from tests.support.clients import DRAFTS
from tests.support.processes import Service
from tests.support.provider import Say

_TURNS = 130
_SECTION = (
    "## What the numbers say\n\nAt **38% gross margin**, the second shop breaks even in month fourteen. "
    "租金不应超过营收的一成五，否则回本期会拖到两年以上。\n\n"
    "- Fit-out and deposit come out of cash.\n- The manager must be hired *before* the lease is signed.\n\n"
    "| Option | Outlay | Payback |\n|---|--:|--:|\n| Sign now | 180,000 | 14 months |\n| Wait | 0 | none |\n\n"
)
_LONG_TURN = _SECTION * 9
_VISITS = 5
_VIEWPORT = {"width": 1440, "height": 900}
_PAINTED = f"""window.painted = new Promise(done => new MutationObserver((_, observer) => {{
    if (!document.querySelector("[data-turn='{_TURNS}']")) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now())));
}}).observe(document, {{subtree: true, childList: true}}))"""
_FRAMES = """step => new Promise(done => {
    const gaps = [], end = performance.now() + 6000;
    const frame = last => requestAnimationFrame(now => {
        if (last) gaps.push(now - last);
        if (step) scrollBy(0, step);
        now < end ? frame(now) : done(gaps);
    });
    frame();
})"""


def main() -> None:
    with bench() as setting, Service(setting.environment) as service, chromium() as browser:
        # About 100 characters a second, for longer than the measuring takes.
        setting.provider.script = lambda call: Say(_LONG_TURN * 2, chunks=1800, seconds=60)
        dialogues = [{"agentId": "finance", "content": _LONG_TURN}] * _TURNS
        draft_id = service.api.ok("POST", DRAFTS, json={"step2": {"dialogues": dialogues}})["id"]
        service.api.start(draftId=draft_id, threadIds={"finance": draft_id})
        address = f"{service.url}/drafts/{draft_id}/2"
        print(f"{_TURNS} turns of {len(_LONG_TURN):,} characters, and one being spoken")
        first, *later = (_seconds_to_newest(browser, address) for _ in range(1 + _VISITS))
        print(f"The newest turn shows after {first:.2f} s in a browser that has just started, while the job starts too")
        print(f"After that, in a median of {statistics.median(later):.2f} s, and {max(later):.2f} s at most")
        with local_page(browser, viewport=_VIEWPORT) as (page, _):
            began = time.monotonic()
            page.goto(address)
            page.locator("[data-turn='1']").wait_for()
            print(f"The oldest after {time.monotonic() - began:.1f} s")
            print(f"Frames while following the stream: {_frames(page, 0)}")
            print(f"Frames while scrolling meanwhile:  {_frames(page, -60)}")
            expect(page.locator("article[aria-busy=true]")).to_have_count(1)


def _seconds_to_newest(browser: Browser, address: str) -> float:
    """From the start of the navigation until it is painted, in a fresh profile with nothing cached."""
    with local_page(browser, viewport=_VIEWPORT) as (page, _):
        page.add_init_script(_PAINTED)
        page.goto(address)
        return float(page.evaluate("painted")) / 1000


def _frames(page: Page, pixels_a_frame: int) -> str:
    gaps = page.evaluate(_FRAMES, pixels_a_frame)
    slow = statistics.quantiles(gaps, n=20)[-1]
    return f"median {statistics.median(gaps):.0f} ms, 95th percentile {slow:.0f} ms, longest {max(gaps):.0f} ms"


if __name__ == "__main__":
    typer.run(main)

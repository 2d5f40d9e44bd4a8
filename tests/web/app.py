"""The web app as a Chinese-speaking user works it."""

import re
from pathlib import Path
from uuid import uuid4

from playwright.sync_api import expect

from tests.support.clients import DRAFTS

_AXE = Path(__file__).parents[2] / "web" / "node_modules" / "axe-core" / "axe.min.js"


def an_intent():
    """The tests share one history, so each intent is its own."""
    return f"要不要开第二家店 {uuid4().hex[:6]}"


def table_of(job):
    return f"/drafts/{job['draftId']}/2"


def animations(locator):
    """The names of those that are running in it."""
    return locator.evaluate(
        "it => it.getAnimations({subtree: true}).filter(a => a.playState == 'running' && a.animationName)"
        ".map(a => a.animationName).sort()"
    )


class App:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.dialog = page.get_by_role("dialog")
        self.turns = page.locator("[data-turn]")
        self.speaking = page.locator("article[aria-busy=true]")

    def go(self, path):
        self.page.goto(self.url + path)
        return self

    def another_tab(self, path="/"):
        return App(self.page.context.new_page(), self.url).go(path)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def box(self, name):
        return self.page.get_by_label(name, exact=True).and_(self.page.locator("input, textarea, select"))

    def text(self, words):
        return self.page.get_by_text(words).locator("visible=true").first

    def type_and_send(self, name, words):
        self.box(name).fill(words)
        self.box(name).press("Enter")

    def sign_in(self, token):
        self.button("改用令牌登录").click()
        self.type_and_send("访问令牌", token)

    def choose_files(self, files):
        chosen = [{"name": name, "mimeType": "application/pdf", "buffer": content} for name, content in files.items()]
        self.page.locator("input[type=file]").set_input_files(chosen)

    def set_the_table(self, intent):
        self.box("你的意图").fill(intent)
        self.button("跳过，直接选席位").click()
        for seat in ("战略", "财务", "反方"):
            self.box(seat).check()
        expect(self.text("已保存")).to_be_visible()

    def start(self, api):
        self.button("开始讨论").click()
        self.page.wait_for_url(re.compile("/2$"))
        return {"id": self.draft(api)["jobId"], "draftId": self.draft(api)["id"]}

    def draft(self, api):
        return api.ok("GET", f"{DRAFTS}/{self.page.url.split('/')[-2]}")

    def entry(self, title):
        """In the history, which this opens."""
        if not self.box("搜索历史记录").is_visible():
            self.button("历史记录").click()
        return self.dialog.get_by_role("button", name=re.compile(f"^{re.escape(title)}"))

    def stage(self, name):
        return self.dialog.locator(f"[data-stage='{name}']")

    def stages(self):
        return self.dialog.locator("[data-stage]").evaluate_all("all => all.map(each => each.dataset.state)")

    def report(self):
        return self.page.frame_locator("iframe").locator("body")

    def set_hidden(self, hidden):
        """A driven browser shows all its tabs at once."""
        self.page.evaluate(
            "hidden => { Object.defineProperty(document, 'hidden', {value: hidden, configurable: true});"
            "document.dispatchEvent(new Event('visibilitychange')) }",
            hidden,
        )

    def accessibility_faults(self):
        self.page.evaluate(_AXE.read_text(encoding="utf-8"))
        self.page.evaluate(
            "document.getAnimations().filter(it => it instanceof CSSTransition).forEach(it => it.finish())"
        )
        found = self.page.evaluate("axe.run(document, {iframes: false, resultTypes: ['violations']})")["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        return [(each["id"], node["html"][:200], node["failureSummary"]) for each in serious for node in each["nodes"]]

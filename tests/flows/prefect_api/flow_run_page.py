"""A flow run's page in the Prefect UI. Each step loads it anew, which is quicker than waiting for it to poll."""

from playwright.sync_api import Locator, Page


class FlowRunPage:
    def __init__(self, page: Page, prefect_api_url: str, flow_run_id: str) -> None:
        self._page = page
        self._url = f"{prefect_api_url.removesuffix('/api')}/v2/runs/flow-run/{flow_run_id}"

    def dialog(self, action: str) -> Locator:
        self._page.goto(self._url)
        self._page.get_by_role("main").get_by_role("button", name="Open menu").first.click()
        self._page.get_by_role("menuitem", name=action, exact=True).click()
        return self._page.get_by_role("dialog").or_(self._page.get_by_role("alertdialog"))

    def submit(self, dialog: Locator, button: str) -> None:
        """The page's requests pass our routes, and so move only while we wait inside Playwright."""
        with self._page.expect_response(lambda response: response.url.endswith(("/set_state", "/resume"))):
            dialog.get_by_role("button", name=button, exact=True).click()
        self._page.goto("about:blank")  # Its graph redraws without end, on the CPU.

    def tab(self, name: str) -> Locator:
        self._page.goto(self._url)
        self._page.get_by_role("tab", name=name).click()
        return self._page.get_by_role("tabpanel", name=name)

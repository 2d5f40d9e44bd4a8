"""The Prefect UI, in a real browser."""

import pytest

from tests.flows.prefect_api.flow_run_page import FlowRunPage
from tests.flows.prefect_api.talks import TALK_WITH_A_QUESTION, answers, statuses
from tests.support.browser import chromium, local_page
from tests.support.waiting import until


@pytest.fixture
def page():
    with chromium() as browser, local_page(browser) as (page, outside):
        yield page
    assert outside == []


@pytest.mark.slow
@pytest.mark.engines("sqlite")
@pytest.mark.timeout(600)
def test_a_job_is_cancelled_retried_and_answered_and_shows_its_talk(paused, page, service, api, prefect, operator):
    flow_run_id = paused["flowRunId"]
    ui = FlowRunPage(page, service.prefect_url, flow_run_id)

    ui.submit(ui.dialog("Cancel"), "Cancel Flow Run")
    assert statuses(api, paused)[-1] == "cancelled"
    prefect.wait(flow_run_id, "Cancelled")

    ui.submit(ui.dialog("Retry"), "Retry")
    job = api.wait(operator.job_of(flow_run_id, 2), "awaiting_input")
    keyset = prefect.wait(flow_run_id, "Paused")["state"]["state_details"]["run_input_keyset"]
    until(lambda: prefect.get(f"/flow_runs/{flow_run_id}/input/{keyset['description']}").is_success, "the form")

    form = ui.dialog("Resume")
    form.get_by_text("Which city?").wait_for()
    form.get_by_role("textbox", name="Answer").fill("成都")
    ui.submit(form, "Resume")
    assert (api.speakers(api.wait(job)), answers(api, job)) == (TALK_WITH_A_QUESTION, ["成都"])

    prefect.wait(flow_run_id, "Completed")
    prefect.finished_tasks(flow_run_id, 11)
    tasks = ui.tab("Task Runs")
    for name in (job["intent"], "Leader", "Strategy", "Finance", "Sceptic", "Report writer"):
        tasks.get_by_role("link", name=name).first.wait_for()
    ui.tab("Artifacts").get_by_text("roundtable-report").click()
    page.get_by_test_id("markdown-display").get_by_text("Go ahead, in two steps.").wait_for()

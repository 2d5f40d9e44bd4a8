from uuid import uuid4

from tests.api.jobs.scripts import calls_of, held_at
from tests.api.jobs.shared_state import ids_in, refusal
from tests.support.clients import DRAFTS
from tests.support.waiting import until


def test_a_draft_is_made_changed_and_deleted(api):
    step1 = {"intent": "开店？", "any_key": [1, {"deep": None}], "big": 10**30}
    made = api.ok("POST", DRAFTS, json={"step1": step1})
    path = f"{DRAFTS}/{made['id']}"
    assert (made["title"], made["furthestStep"], made["step1"], made["status"]) == ("开店？", 1, step1, None)

    changed = api.ok("PATCH", path, json={"title": "Shop", "furthest_step": 2})

    assert (changed["title"], changed["furthestStep"], changed["furthest_step"]) == ("Shop", 2, 2)
    assert (changed["step1"], changed["updatedAt"] > made["updatedAt"]) == (step1, True)
    assert api.ok("GET", path) == changed
    assert refusal(api.get(f"{path}/report")) == (409, "no_report")
    assert [api.delete(path).status_code, api.get(path).status_code, api.delete(path).status_code] == [204, 404, 404]


def test_drafts_are_searched_by_every_word_of_title_and_intent(api):
    mark = uuid4().hex
    bakery = api.ok("POST", DRAFTS, json={"title": f"{mark} Bakery", "step1": {"intent": "第二家店"}})["id"]
    sale = api.ok("POST", DRAFTS, json={"title": f"{mark} 50% off"})["id"]

    assert ids_in(api, DRAFTS, q=mark) == [sale, bakery]
    assert ids_in(api, DRAFTS, q=mark, limit=1, offset=1) == [bakery]
    assert ids_in(api, DRAFTS, q=f"bAKERY {mark}") == ids_in(api, DRAFTS, q=f"{mark} 家店") == [bakery]
    assert (ids_in(api, DRAFTS, q=f"{mark} %"), ids_in(api, DRAFTS, q=f"{mark} _")) == ([sale], [])


def test_a_job_shows_in_its_draft_as_it_goes_and_writes_itself_back(api, provider):
    provider.script, release = held_at("finance")
    draft = api.ok("POST", DRAFTS, json={"step2": {"layout": "wide"}})
    job, path = api.start("Open a stall?", draftId=draft["id"]), f"{DRAFTS}/{draft['id']}"
    until(lambda: calls_of(provider, "finance"))

    [listed] = api.ok("GET", DRAFTS, params={"limit": 1})
    assert (listed["status"], listed["jobId"], listed["job_id"]) == ("running", job["id"], job["id"])
    assert (listed["title"], listed["furthestStep"], "step2" in listed) == ("Open a stall?", 2, False)
    assert len(api.ok("GET", path)["step2"]["dialogues"]) == 2

    release.set()
    job, draft = api.wait(job), api.ok("GET", path)

    assert (draft["status"], draft["furthestStep"], draft["step3"]) == ("done", 3, job["step3"])
    assert draft["step2"] == {"layout": "wide", "dialogues": api.dialogues(job)}
    assert (job["step3"]["url"], job["step3"]["fileName"]) == (f"{path}/report", "plan-overview.html")
    saved = api.ok("PATCH", path, json={"step2": {"layout": "narrow"}})
    assert saved["step2"] == {"layout": "narrow", "dialogues": api.dialogues(job)}


def test_a_change_to_an_old_version_is_refused_with_the_present_draft(api):
    made = api.post(DRAFTS, json={"step1": {"intent": "Old"}})
    path, old = f"{DRAFTS}/{made.json()['id']}", made.headers["etag"]
    newer = api.patch(path, json={"step1": {"intent": "Newer"}}, headers={"If-Match": old})

    refused = api.patch(path, json={"step1": {"intent": "Stale"}}, headers={"If-Match": old})

    assert refusal(refused) == (412, "draft_changed")
    assert refused.json() == {**newer.json(), "code": "draft_changed", "detail": refused.json()["detail"]}
    assert refused.headers["etag"] == newer.headers["etag"] == api.get(path).headers["etag"] != old
    assert api.ok("GET", path) == newer.json()


def test_if_match_takes_lists_a_star_and_the_tags_that_proxies_make(api):
    path = f"{DRAFTS}/{api.ok('POST', DRAFTS)['id']}"

    def status(*lines):
        return api.patch(path, json={}, headers=[("If-Match", line) for line in lines]).status_code

    matching = [['"1"'], ['W/"1"'], ['"1-gzip"'], ["*"], ['"7", "1"'], ['"7"', '"1"'], []]
    assert [status(*lines) for lines in matching] == [200] * len(matching)
    assert {status(line) for line in ('"11"', 'W/"2"', '"x"', '""', "", '"' + "9" * 5000 + '"')} == {412}
    assert api.patch(f"{DRAFTS}/none", json={}, headers={"If-Match": "*"}).status_code == 404


def test_a_job_leaves_the_tag_alone_and_its_reports_title_is_found(api):
    mark = uuid4().hex
    made = api.post(DRAFTS, json={"step1": {"intent": mark}})
    job = api.wait(api.start(mark, draftId=made.json()["id"]))
    assert api.get(f"{DRAFTS}/{job['draftId']}").headers["etag"] == made.headers["etag"]
    assert ids_in(api, DRAFTS, q=f"{mark} {job['step3']['title']}") == [job["draftId"]]


def test_a_repeated_key_gives_the_same_draft(api):
    def post(title):
        return api.post(DRAFTS, json={"title": title}, headers={"Idempotency-Key": key})

    key = uuid4().hex
    first, again = post("Shop"), post("Shop")
    assert (again.status_code, again.json(), refusal(post("Stall"))) == (201, first.json(), (409, "key_reused"))

"""The worksheet through a whole talk."""

import json
from dataclasses import replace

import pytest

from tests.api.jobs.shared_state import refusal
from tests.support.clients import DRAFTS, JOBS
from tests.support.meetings import SEATS, Meeting
from tests.support.provider import Fail, Say
from tests.support.routers import Routing, tool_results, using
from tests.support.worksheets import LEASE, building

INTENT = "月租金 4.37 万元，要不要签这个店？"
DEARER = {"lines": [{"name": "rent", "value": 50000, "low": 45000, "high": 60000, "basis": "每年递增"}]}


def worksheet_of(api, job, **params):
    return api.ok("GET", f"{JOBS}/{job['id']}/worksheet", params=params)


def values_in(worksheet):
    return {line["name"]: line["value"] for line in worksheet["lines"]}


def test_seats_build_it_and_every_later_speaker_sees_its_values(api, provider):
    provider.script = building(LEASE, otherwise=building(DEARER, SEATS[2]))
    job = api.wait(api.start(INTENT))

    worksheet = worksheet_of(api, job)
    rent = worksheet["lines"][0]
    assert (rent["value"], rent["turn"], rent["agentId"], rent["history"][0]["value"]) == (50000, 4, SEATS[2], 43700)
    assert (rent["given"], rent["history"][0]["given"]) == (False, True)
    assert (values_in(worksheet)["gain"], values_in(worksheet)["balance"][-1], worksheet["decides"]) == (
        180_000,
        180_000,
        "gain",
    )
    assert [(each["name"], each["flipsAt"]) for each in worksheet["analysis"]["swings"]][:2] == [
        ("sales", pytest.approx(55_000 / 0.3)),
        ("rent", 55_000),
    ]
    assert "- fit_out = 406,800" in next(call.text for call in provider.calls if call.agent == SEATS[1])
    leader, *ballots, writer = provider.calls[-5:]
    assert all("= 180,000" in call.text and "flips at ¥55,000" in call.text for call in (leader, *ballots, writer))
    assert "only guesses" in leader.text
    assert "sales, now ¥200,000, which flips it at ¥183,333" in leader.text
    assert api.ok("GET", f"{DRAFTS}/{job['draftId']}/worksheet") == worksheet
    assert api.ok("GET", f"{JOBS}/{job['id']}/report", params={"format": "json"})["worksheet"] == worksheet
    assert "worksheet" not in {call.role for call in provider.calls}


def test_recalculating_calls_no_model_and_stores_nothing(api, provider):
    provider.script = building({**LEASE, "lines": [*LEASE["lines"], {"name": "share", "formula": "rent / sales"}]})
    job = api.wait(api.start(INTENT))
    before, calls = worksheet_of(api, job), len(provider.calls)

    tried = api.act(job, "worksheet/recalculate", values={"rent": 70_000}).json()
    assert (values_in(tried)["gain"], tried["lines"][0]["high"]) == (-540_000, 70_000)
    assert tried["verdict"].startswith("不值得做")
    assert api.act(job, "worksheet/recalculate", values={}, analyse=False).json()["analysis"] is None
    for values, code in (
        ({"gain": 1}, "unknown_input"),
        ({"nope": 1}, "unknown_input"),
        ({"sales": 0}, "not_computable"),
    ):
        assert refusal(api.act(job, "worksheet/recalculate", values=values)) == (422, code)
    assert api.act(job, "worksheet/recalculate", values={"rent": True}).status_code == 422
    assert (worksheet_of(api, job), len(provider.calls)) == (before, calls)
    assert api.get(f"{DRAFTS}/{job['draftId']}/worksheet", params={"format": "xlsx"}).content[:2] == b"PK"


def test_values_go_back_to_the_table_and_a_fork_has_the_worksheet_as_it_stood(api, provider):
    provider.script = building(LEASE, otherwise=building(DEARER, SEATS[2]))
    job = api.wait(api.start(INTENT, attended=True), "awaiting_input")
    assert refusal(api.act(job, "messages", values={"nope": 1})) == (422, "unknown_input")
    api.act(job, "messages", values={"rent": 41_000, "margin": 0.32})
    api.act(job, "background")
    api.wait(job)

    [said] = [each for each in api.dialogues(job) if each["role"] == "user"]
    assert said["content"] == "请按这些数值继续讨论：月租金 ¥41,000；毛利率 32%。"
    rent = worksheet_of(api, job)["lines"][0]
    assert (rent["value"], rent["low"], rent["agentId"], rent["given"]) == (41_000, 41_000, "user", True)
    assert "- fit_out = 648,000" in provider.calls[-1].text

    provider.script = Meeting()
    early, other = (
        api.wait(api.act(job, "fork", afterTurn=2, **more).json()) for more in ({}, {"values": {"sales": 1}})
    )
    assert [
        (each["rent"], each["sales"]) for each in (values_in(worksheet_of(api, fork)) for fork in (early, other))
    ] == [
        (43_700, 200_000),
        (43_700, 1),
    ]


def test_a_turn_that_begins_again_keeps_its_changes_once(api, provider):
    failed = []

    def script(call):
        if tool_results(call) and not failed:
            failed.append(call)
            return Fail(500)
        return building(LEASE)(call)

    provider.script = script
    worksheet = worksheet_of(api, api.wait(api.start(INTENT)))
    assert (len(failed), len(worksheet["lines"]), worksheet["lines"][0].get("history")) == (1, 7, None)


def test_blind_seats_see_no_lines_of_each_other_and_the_leader_is_shown_the_clash(api, provider):
    provider.script = building(LEASE, otherwise=building(DEARER, SEATS[1]))
    job = api.wait(api.start(INTENT, blindOpening=True))
    assert not any("fit_out" in call.text for call in provider.calls if call.role == "seat" and call.agent != SEATS[0])
    assert f"Clash: rent and rent_{SEATS[1]}" in [call for call in provider.calls if call.role == "leader"][-1].text
    assert {name: value for name, value in values_in(worksheet_of(api, job)).items() if "rent" in name} == {
        "rent": 43_700,
        f"rent_{SEATS[1]}": 50_000,
    }


def test_the_figures_of_a_talk_with_no_tool_call_are_put_in_by_schema_before_the_vote(api, provider):
    inputs = [{"name": "rent", "value": 4200, "low": 4000, "high": 5000}, {"name": "takings", "value": 9000}]
    inputs += [{"name": "unused", "value": 3}]

    def script(call):
        if call.role == "worksheet":
            formula = "takings - rent" if "no line named sales" in call.text else "sales - rent"
            return Say(
                json.dumps({"inputs": inputs, "formulas": [{"name": "gain", "formula": formula}], "decides": "gain"})
            )
        said = Meeting()(call)
        return (
            replace(said, text="Rent is £4,200 and takings £9,000.\nPOSITION: agree - fine")
            if call.role == "seat"
            else said
        )

    provider.script = script
    job = api.wait(api.start())
    assert [call.role for call in provider.calls][4:8] == ["worksheet", "worksheet", "leader", "vote"]
    assert values_in(worksheet_of(api, job)) == {"rent": 4200, "takings": 9000, "gain": 4800}


def test_a_talk_with_no_figures_has_no_worksheet_and_pays_for_none(api, provider):
    provider.script = Meeting()
    worksheet = worksheet_of(api, api.wait(api.start()))
    assert (worksheet["lines"], worksheet["decides"], worksheet["analysis"]) == ([], None, None)
    assert "worksheet" not in {call.role for call in provider.calls}


def test_a_mode_calculates(api, provider):
    provider.script = Routing(answer=using(("calculate", {"formula": "4.37万 × 12"})))
    api.answer(api.ask("月租 4.37 万，一年是多少？", "fast"))
    assert (provider.calls[0].tool_names, tool_results(provider.calls[-1])) == (["calculate"], ["43700 * 12 = 524400"])

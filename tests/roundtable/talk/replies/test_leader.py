import json
import time
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roundtable.agents.agent import LEADER_ID, WRITER_ID, Agent
from roundtable.models.calls import Reply, ToolCall
from roundtable.talk.replies.leader import Reading, UnusableReply, read_leader_reply
from roundtable.talk.rules import LeaderSpeaks
from roundtable.talk.table import Table
from roundtable.talk.turns import Assignment, Conclusion, Dispatch, Question

TABLE = Table(
    intent="Open a shop?",
    language="en",
    leader=Agent(id=LEADER_ID, name="Chair", soul=""),
    writer=Agent(id=WRITER_ID, name="Writer", soul=""),
    seats=(Agent(id="finance", name="财务顾问", soul=""), Agent(id="legal", name="Counsel", soul="")),
)
FREE = LeaderSpeaks(may_dispatch=True, may_ask=True, may_close=True, cycles_left=3)

# Each way of writing a dispatch as text. SEAT and TASK are quoted strings, $seat and $task bare ones.
ARGUMENTS = '{"agent_name": SEAT, "task": TASK}'
ENVELOPE = '{"name": "agent_orchestration", "arguments": ' + ARGUMENTS + "}"
QUOTED_FORMS = [
    ARGUMENTS,
    ENVELOPE,
    f"<tool_call>\n{ENVELOPE}\n</tool_call>",
    f"```json\n[{ENVELOPE.replace('arguments', 'parameters')}]\n```",
    f"[TOOL_CALLS][{ENVELOPE.replace('arguments', 'args')}]",
    f'{{"tool_calls": [{{"type": "function", "function": {ENVELOPE}}}]}}',
    f'{{"agent_orchestration": {ARGUMENTS}}}',
    f'{{"dispatch": [{ARGUMENTS}], "say": ""}}',
    "agent_orchestration --agent_name SEAT --task TASK",
    "```bash\n$ agent_orchestration \\\n  --agent-name=SEAT \\\n  --task TASK\n```",
    "`agent_orchestration(agent_name=SEAT, task=TASK)`",
    "```python\nagent_orchestration(\n    SEAT,\n    TASK,\n)\n```",
    f"functions.agent_orchestration({ARGUMENTS})",
    f"Action: agent_orchestration\nAction Input: {ARGUMENTS}",
    f"<function=agent_orchestration>{ARGUMENTS}</function>",
    "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>agent_orchestration\n"
    f"```json\n{ARGUMENTS}\n```<｜tool▁call▁end｜><｜tool▁calls▁end｜>",
    f"<｜tool▁call▁begin｜>agent_orchestration<｜tool▁sep｜>{ARGUMENTS}<｜tool▁call▁end｜>",
]
FORMS = [
    *QUOTED_FORMS,
    f"<tool_call>{ENVELOPE[:-1]}</tool_call>",
    r"agent\_orchestration --agent_name $seat --task $task",
    "{'agent_name': '$seat', 'task': '$task'}",
    "<tool_call>\n<function=agent_orchestration>\n<parameter=agent_name>\n$seat\n</parameter>\n"
    "<parameter=task>\n$task\n</parameter>\n</function>\n</tool_call>",
    '<｜DSML｜function_calls>\n<｜DSML｜invoke name="agent_orchestration">\n'
    '<｜DSML｜parameter name="agent_name" string="true">$seat</｜DSML｜parameter>\n'
    '<｜DSML｜parameter name="task" string="true">$task</｜DSML｜parameter>\n'
    "</｜DSML｜invoke>\n</｜DSML｜function_calls>",
    "<agent_orchestration><agent_name>$seat</agent_name><task>$task</task></agent_orchestration>",
]


def render(form, seat, task):
    form = form.replace("SEAT", f'"{seat}"').replace("$seat", seat).replace("$task", task)
    return form.replace("TASK", json.dumps(task, ensure_ascii=False))


def send(seat="finance", task="Cost it"):
    return ToolCall(name="agent_orchestration", arguments=json.dumps({"agent_name": seat, "task": task}))


def ask(question="Budget?", **more):
    return ToolCall(name="ask_clarification", arguments=json.dumps({"question": question, **more}))


def read(content="", *calls, **step):
    return read_leader_reply(Reply(content=content, tool_calls=calls), TABLE, replace(FREE, **step))


def dispatch(**tasks):
    return Dispatch(assignments=tuple(Assignment(agent_id=seat, task=task) for seat, task in tasks.items()))


def test_native_calls_keep_their_order_and_the_prose():
    reading = read("Calling agent_orchestration.", send("Counsel", "Check it"), send("@财务顾问"))
    assert reading == Reading("Calling agent_orchestration.", dispatch(legal="Check it", finance="Cost it"))


@pytest.mark.parametrize(
    ("arguments", "task"),
    [
        ('```json\n{"agent_name": "finance", "task": "Cost it",}\n```', "Cost it"),
        (r'{"agent_name": "finance", "task": "See \upcite{a}"}', r"See \upcite{a}"),
        ('{"agent_name": "finance", "task": {"description": "Cost it", "type": "str"}}', "Cost it"),
        (json.dumps(send().arguments), "Cost it"),
    ],
)
def test_arguments_are_read_as_meant(arguments, task):
    assert read("", ToolCall(name="agent_orchestration", arguments=arguments)).decision == dispatch(finance=task)


def test_arguments_run_together_are_all_read():
    call = ToolCall(name="agent_orchestration", arguments=send().arguments + send("legal", "Check").arguments)
    assert read("", call).decision == dispatch(finance="Cost it", legal="Check")


@pytest.mark.parametrize("form", FORMS)
def test_calls_written_as_text_are_dispatches(form):
    first, second = render(form, "finance", "Cost it (in full)"), render(form, "legal", "审查合同")
    assert read(f"Two views.\n\n{first}\n{second}\n\nThen we decide.") == Reading(
        "Two views.\n\nThen we decide.", dispatch(finance="Cost it (in full)", legal="审查合同")
    )


@pytest.mark.parametrize("form", QUOTED_FORMS)
def test_a_call_inside_a_task_is_part_of_the_task(form):
    task = 'Is {"question": "why"} or ask_clarification("why") right?\nSay so.'
    assert read(render(form, "legal", task)) == Reading("", dispatch(legal=task))


def test_shell_calls_on_one_line_are_kept_apart():
    line = 'agent_orchestration --agent_name {} --task "Go"'
    assert read(f"{line.format('legal')} && {line.format('finance')}.") == Reading(
        "", dispatch(legal="Go", finance="Go")
    )


def test_the_small_models_shape():
    content = json.dumps({"dispatch": [json.loads(send().arguments)], "say": "Numbers first."})
    assert read(content) == Reading("Numbers first.", dispatch(finance="Cost it"))
    assert read('```json\n{"dispatch": [], "say": "Agreed."}\n```') == Reading("Agreed.", Conclusion())
    assert read('{"say": "同意"}') == Reading("同意", Conclusion())


def test_a_seat_named_twice_speaks_once():
    reading = read(send().arguments, send(), send("legal", "Check"), send("Finance", "And tax"))
    assert reading.decision == dispatch(finance="Cost it\nAnd tax", legal="Check")


@pytest.mark.parametrize(
    ("bad", "told"),
    [
        (send("marketing"), "`marketing` does not name .* finance, legal"),
        (send(LEADER_ID), "yourself.* finance, legal"),
        (send("Chair"), "yourself"),
        (send(None), "no seat.* finance, legal"),
        (send("legal", " "), "legal no task"),
        (ask(""), "no question"),
        (ToolCall(name="web_search", arguments="{}"), "no tool named `web_search`"),
        (ToolCall(name="agent_orchestration", arguments='{"agent_name": "legal", "task": "Ch'), "be read"),
    ],
)
def test_one_bad_call_spoils_the_reply(bad, told):
    with pytest.raises(UnusableReply, match=told):
        read("Go.", send(), bad)


@pytest.mark.parametrize(
    "reply",
    [
        ("", ask(options=["Low", "High"])),
        ("", ask(options='["Low", "High"]')),
        ("", ask(options=[{"label": "Low"}, {"label": "High"}])),
        ("Budget?", ask(options=["Low", "High"]), send()),
        ('{"question": "Budget?", "options": ["Low", "High"]}',),
        ("ask_clarification(question='Budget?', options=['Low', 'High'])",),
        ('ask_clarification --question "Budget?" --options Low "High"',),
        ("""ask_clarification --question Budget? --options '["Low", "High"]'""",),
    ],
)
def test_questions(reply):
    assert read(*reply) == Reading("Budget?", Question(text="Budget?", options=("Low", "High")))


def test_several_questions_become_one_and_show_in_the_content():
    text = "Budget? (Low / High)\nWhen?"
    reading = read("Two things.", ask(options=["Low", "High"]), ask("When?"), ask("When?"))
    assert reading == Reading(f"Two things.\n\n{text}", Question(text=text))


def test_dispatches_stand_beside_a_question_that_may_not_be_asked():
    assert read("", ask(), send(), may_ask=False).decision == dispatch(finance="Cost it")


@pytest.mark.parametrize(
    ("reply", "forbidden", "told"),
    [
        (("", ask()), "may_ask", "assumptions"),
        (("", send()), "may_dispatch", "Sum up"),
        (("Agreed.",), "may_close", r"cannot close.*finance, legal\)\.$"),
    ],
)
def test_what_the_step_forbids_is_unusable(reply, forbidden, told):
    with pytest.raises(UnusableReply, match=told):
        read(*reply, **{forbidden: False})


@pytest.mark.parametrize("calls", [(), (send(),)])
def test_a_cut_reply_is_never_taken_as_whole(calls):
    with pytest.raises(UnusableReply, match="cut off"):
        read_leader_reply(Reply(content="We agree.", tool_calls=calls, truncated=True), TABLE, FREE)


@pytest.mark.parametrize(
    "content",
    [
        *("", " \n", "...", "42", "null", "{}", "[]", "```json\n```", "{oops", "<|im_end|>", "\x00\x01ok"),
        *("\ufffd\ufffd好\ufffd", "the " * 30, "的" * 40, "We agree. " + "and so " * 200),
        '{"status": "done"}',
        '```json\n{"status": "done"}\n```',
        'Here it is: {"status": "do',
        '{"dispatch": [], "say": ""}',
        '{"dispatch": "finance", "say": "Over to you."}',
        '{"dispatch": ["finance"], "say": "Over to you."}',
        '{"agent": "finance", "instruction": "Cost it", "say": "Over to you."}',
        'Next: [{"agent_name": "finance", "task": "Cost it"}, {"who": "legal"}]',
        'First: {"name": "web_search", "arguments": {"query": "rents"}}',
        "<html><body>502 Bad Gateway</body></html>",
        "Over to finance. <tool_call>finance, cost it</tool_call>",
        "Over to finance. <tool_call>",
        'Next: agent_orchestration --agent_name finance --task "Cost',
        'Next: agent_orchestration(agent_name="finance", task="Cost',
        "Next: agent_orchestration finance 'Cost it'",
        'Next: <agent_orchestration agent_name="finance" task="Cost it"/>',
        "Next:\n- agent_name: finance\n  task: Cost it",
        "agent_orchestration --agent_name legal --task Check --agent_name finance --task Cost",
        "agent_orchestration: finance should cost it",
        "I will now call agent_orchestration to hear finance.",
        "我将调用 agent_orchestration 请财务发言。",
    ],
)
def test_what_cannot_be_read_never_closes_the_talk(content):
    with pytest.raises(UnusableReply):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        *("Agreed.", "同意", "好", "OK", "[Summary] We open in May [1].", "预算 <100 万，回报 >20%。"),
        "| Seat | A | B | C | D |\n|---|---|---|---|---|\n| finance | yes | yes | yes | yes |",
        'We settle on:\n```json\n{"name": "Plan A", "parameters": {"shops": 2}}\n```',
        'Owners: [{"task": "Sign the lease", "owner": "legal"}]. FAQ: {"question": "Why?", "answer": "Rent"}',
        "Ship this:\n```js\nconst plan = {shops: 2, // don't add more\n};\n```",
        "No more `agent_orchestration` calls are needed, and I will not use ask_clarification.",
        'I used "agent_orchestration", and agent_orchestration() (the tool) served us well.',
        "各方已达成一致，无需再调用 agent_orchestration（调度工具）。",
        "```markdown\n# Decision\nOpen the shop.\n```",
    ],
)
def test_a_real_summing_up_closes_the_talk(content):
    assert read(content) == Reading(content, Conclusion())


PIECES = [
    *(
        "agent_orchestration",
        "ask_clarification",
        "<tool_call>",
        "</tool_call>",
        "<function=a>",
        "</function>",
    ),
    *(
        " --task ",
        '"agent_name":',
        '"task":',
        '"question":',
        '"dispatch":',
        '"say":',
        '"finance"',
        "```",
        "```a\n",
    ),
    *(
        "agent_orchestration(",
        "agent_orchestration --a ",
        "agent_orchestration {",
        '"""',
        "<task>",
        "\\ud83d",
    ),
    *("<｜tool▁call▁begin｜>", *"{}[]()<\"'“,\\ \na"),
]


@pytest.mark.parametrize("piece", PIECES)
def test_junk_takes_bounded_time(piece):
    started = time.process_time()
    with suppress(UnusableReply):
        read("So " + piece * (100_000 // len(piece)) + "!")
    assert time.process_time() - started < 3


JUNK = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=20).map("".join)


@given(JUNK, st.lists(JUNK, max_size=1), st.booleans(), st.booleans(), st.booleans())
def test_any_reply_is_refused_or_obeys_the_step(content, arguments, may_dispatch, may_ask, may_close):
    calls = [ToolCall(name="agent_orchestration", arguments=each) for each in arguments]
    with suppress(UnusableReply):
        reading = read(content, *calls, may_dispatch=may_dispatch, may_ask=may_ask, may_close=may_close)
        assert {Dispatch: may_dispatch, Question: may_ask, Conclusion: may_close}[type(reading.decision)]


@given(st.sampled_from(FORMS), JUNK, JUNK, JUNK)
def test_no_rendering_of_a_dispatch_is_a_conclusion(form, before, task, after):
    with suppress(UnusableReply):
        assert read(f"{before}\n{render(form, 'finance', task)}\n{after}").decision != Conclusion()


@pytest.mark.parametrize("form", FORMS)
def test_a_dispatch_cut_after_its_seat_is_no_conclusion(form):
    text = "Over to you.\n" + render(form, "finance", "Cost it")
    for end in range(text.index("finance"), len(text)):
        with suppress(UnusableReply):
            assert read(text[:end]).decision != Conclusion(), text[:end]

"""The words that frame a talk or an answer in the terminal, in the user's language. The rest are the report's."""

from typing import Any

from roundtable.language import Language, language_of
from roundtable.report.words import words_in
from roundtable.views import Job, ModelWait

_WORDS: dict[Language, dict[str, Any]] = {
    "en": {
        "cycle_of": "Cycle {}/{}",
        "doing": {
            "queued": "Waiting for a worker",
            "awaiting_input": "Waiting for an answer",
            "initializing": "Setting the table",
            "leader_thinking": "The leader is thinking",
            "dispatching": "{} is speaking",
            "voting": "The seats are voting",
            "report_drawing": "Drawing the report",
        },
        "answer": "Your answer: ",
        "answer_or_number": "Your answer, or an option's number: ",
        "answered_elsewhere": "That question is no longer being asked.",
        "tokens": "Tokens: {:,} in, {:,} out.",
        "priced": "Cost: ${:.4f}.",
        "unpriced": "Cost: not known.",
        "saved": "Report: {}",
        "the_leader": "Leader",
        "the_writer": "Report",
        "ledger_settled": "Settled",
        "ledger_open": "Open",
        "fallback": "Spoken by the fallback model {}.",
        "move": "To go on with another model: {}",
    },
    "zh": {
        "cycle_of": "第 {}/{} 轮",
        "doing": {
            "queued": "等待 worker 接手",
            "awaiting_input": "等待回答",
            "initializing": "正在安排席位",
            "leader_thinking": "总控正在思考",
            "dispatching": "{}正在发言",
            "voting": "各席位正在表决",
            "report_drawing": "正在撰写报告",
        },
        "answer": "你的回答：",
        "answer_or_number": "你的回答（或选项编号）：",
        "answered_elsewhere": "这个问题已无需回答。",
        "tokens": "Token：输入 {:,}，输出 {:,}。",
        "priced": "费用：${:.4f}。",
        "unpriced": "费用：未知。",
        "saved": "报告：{}",
        "the_leader": "总控",
        "the_writer": "报告",
        "ledger_settled": "已定",
        "ledger_open": "待定",
        "fallback": "这次发言由备用模型 {} 完成。",
        "move": "换一个模型继续：{}",
    },
}

ASKING: dict[Language, dict[str, str]] = {
    "en": {
        "routing": "Choosing a mode",
        "answering": "Answering in the mode {}",
        "tool": "Using {}",
        "checking": "Checking the answer",
        "passed": "Passed",
        "failed": "Held back",
        "failed_last": "Failed the check, with no tries left",
        "file": "File: {}",
        "unsourced": "This answer cites no source.",
        "go_on": "Ask more: {} QUESTION",
    },
    "zh": {
        "routing": "正在选择模式",
        "answering": "正在以 {} 模式作答",
        "tool": "正在使用 {}",
        "checking": "正在检查回答",
        "passed": "检查通过",
        "failed": "未通过检查",
        "failed_last": "未通过检查，已无重试次数",
        "file": "文件：{}",
        "unsourced": "这个回答没有引用任何来源。",
        "go_on": "继续提问：{} 问题",
    },
}

WAITING: dict[Language, dict[str, str]] = {
    "en": {
        "queued": "Waiting for a worker.",
        "no_worker": "Waiting for a worker, and none is running. Start one beside the service: roundtable worker",
    },
    "zh": {
        "queued": "等待 worker 接手。",
        "no_worker": "等待 worker 接手，但没有 worker 在运行。请在服务所在的机器上运行：roundtable worker",
    },
}

_MODEL_WAITS: dict[Language, dict[str, str]] = {
    "en": {
        "in_line": "Waiting its turn at the model {}.",
        "rate_limit": "The model {} is over its rate limit.",
        "overloaded": "The model {} is overloaded or failing.",
        "unreachable": "The model {} cannot be reached.",
        "silent": "The model {} has sent nothing yet.",
        "next": " It is tried again at {:%H:%M:%S}.",
    },
    "zh": {
        "in_line": "正在排队等待模型 {}。",
        "rate_limit": "模型 {} 已被限流。",
        "overloaded": "模型 {} 过载或出现故障。",
        "unreachable": "连不上模型 {}。",
        "silent": "模型 {} 还没有任何回应。",
        "next": "将于 {:%H:%M:%S} 重试。",
    },
}


def wait_in_words(wait: ModelWait, language: Language) -> str:
    words = _MODEL_WAITS[language]
    return words[wait.reason].format(wait.model) + (
        words["next"].format(wait.retry_at.astimezone()) if wait.retry_at else ""
    )


def words_for(job: Job) -> dict[str, Any]:
    language = language_of(job.intent)
    return words_in(language) | _WORDS[language]

"""What these tests expect of a talk and of its stream."""

from tests.support.clients import Api, Json
from tests.support.meetings import SEATS

WHOLE_TALK = ["leader", *SEATS, "leader"]
TALK_WITH_A_QUESTION = ["leader", "user", *WHOLE_TALK]


def answers(api: Api, job: Json) -> list[str]:
    return [each["content"] for each in api.dialogues(job) if each["role"] == "user"]


def statuses(api: Api, job: Json) -> list[str]:
    """From the job's stream, read to its end."""
    return [event["status"] for event in api.all_events(job) if event["type"] == "status"]

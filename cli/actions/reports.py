"""What each `reports` command does and prints."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from typing import Any
from urllib.parse import quote

from cli.actions.worksheets import values_of
from cli.client.connecting import connected
from cli.client.http import Client
from cli.client.job_api import JobApi, draft_of
from cli.display.terminal import note, one_line, print_json, say, stdout
from roundtable.errors import InvalidInput, NotFound
from roundtable.report.decision import Review, figures_in_words

Json = dict[str, Any]


class ReportActions:
    def __init__(self, client: Client, *, as_json: bool) -> None:
        self._client = client
        self._jobs = JobApi(client)
        self._as_json = as_json

    def thread_of(self, job_id: str, seat: str | None) -> str:
        job = self._jobs.find(job_id)
        if thread_id := job.thread_ids.get((seat or job.coordinator_name).strip().lower()):
            return thread_id
        seats = ", ".join(node.agent_id for node in job.dispatch_chain)
        raise InvalidInput(f"No seat {seat!r} was at this table. Its seats are: {seats}.")

    def list_versions(self, job_id: str) -> None:
        self._list(self._draft(job_id) + "/reports", "There is no report yet.", _version)

    def compare(self, job_id: str, earlier: int, later: int | None) -> None:
        between = {"from": earlier} | ({"to": later} if later else {})
        changes = self._client.fetch(Json, "GET", self._draft(job_id) + "/reports/changes", params=between)
        self._print(changes, _changes(changes))

    def share(self, job_id: str, terms: Json) -> None:
        share = self._client.fetch(Json, "POST", self._draft(job_id) + "/shares", json=terms)
        self._print(share, [share["url"]])

    def list_links(self, job_id: str, revoked: str | None) -> None:
        path = self._draft(job_id) + "/shares"
        if revoked:
            self._client.request("DELETE", f"{path}/{quote(revoked, safe='')}")
        self._list(path, "No link works.", _link)

    def list_comments(self, job_id: str) -> None:
        self._list(self._draft(job_id) + "/comments", "There are no comments.", _comment)

    def decide(
        self,
        job_id: str,
        choice: str,
        why: str | None,
        review_on: date | None,
        outcome: str | None,
        actuals: Sequence[str],
    ) -> None:
        path, given = self._draft(job_id) + "/decision", {"note": why, "outcome": outcome}
        fields: Json = {"choice": choice} | {name: text for name, text in given.items() if text is not None}
        fields |= {"reviewOn": review_on.isoformat()} if review_on else {}
        if actuals:
            fields["actuals"] = values_of(actuals)
            with suppress(NotFound):  # The route replaces them all.
                fields["actuals"] = self._client.fetch(Json, "GET", path)["actuals"] | fields["actuals"]
        review = self._client.fetch(Json, "PUT", path, json=fields)
        figures = figures_in_words(Review.model_validate(review), "en") if review["actuals"] else []
        self._print(review, [_decision(review), *figures])

    def list_decisions(self) -> None:
        self._list("/api/decisions?limit=1000", "No decision is recorded.", _decision)

    def _draft(self, job_id: str) -> str:
        return draft_of(self._jobs.find(job_id))

    def _list(self, path: str, if_none: str, line: Callable[[Json], str]) -> None:
        found = self._client.fetch(list[Json], "GET", path)
        self._print(found, map(line, found))
        if not (found or self._as_json):
            note(if_none)

    def _print(self, value: object, lines: Iterable[str]) -> None:
        if self._as_json:
            print_json(value)
        else:
            for line in lines:
                say(stdout(), one_line(line))


@contextmanager
def report_actions(url: str | None, token: str | None, *, as_json: bool) -> Iterator[ReportActions]:
    with connected(url, token) as connection:
        yield ReportActions(connection.client, as_json=as_json)


def _joined(*parts: object) -> str:
    return " · ".join(str(part) for part in parts if part)


def _version(version: Json) -> str:
    job = (version["jobId"] or "")[:8]
    return _joined(version["revision"], job, version["createdAt"][:10], version["title"], version["message"])


def _link(share: Json) -> str:
    comments, until = share["comments"] and "comments", f"until {share['expiresAt'][:10]}"
    return _joined(share["id"], share["view"], f"version {share['revision']}", comments, until)


def _comment(comment: Json) -> str:
    return _joined(comment["id"], f"version {comment['revision']}", f"{comment['name']}: {comment['content']}")


def _decision(decision: Json) -> str:
    review = decision["outcome"] or (decision["reviewOn"] and f"review on {decision['reviewOn']}")
    return _joined(decision["decidedAt"][:10], decision["title"], decision["choice"], review)


def _changes(changes: Json) -> Iterator[str]:
    for name, title in (("recommendation", "Recommendation"), ("proposal", "Voted on"), ("tally", "Vote")):
        text = changes[name]
        yield f"{title}: {text['before']} → {text['after']}" if text["changed"] else f"{title}: the same"
    for ballot in changes["ballots"]:
        if ballot["changed"]:
            before, after = ((ballot[side] or {}).get("stance") or "no ballot" for side in ("before", "after"))
            yield f"{ballot['name']}: {before} → {after}"
    for figure in changes["figures"]:
        yield f"{_joined(figure['label'], figure['kind'])}: {figure['before'] or '—'} → {figure['after'] or '—'}"

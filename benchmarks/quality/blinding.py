"""Takes out of a Markdown report whatever says that a roundtable wrote it.

Only sections known to be substance are kept, so a new one can never leak; it is named in the summary instead.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from benchmarks.quality.data import ResearchTask
from roundtable.errors import UpstreamFault
from roundtable.files import read_yaml

RULES_FILE = Path(__file__).with_name("blinding.yaml")

_RULES = read_yaml(RULES_FILE)
_KEPT = (*_RULES["kept"], *_RULES["renamed"])
_SECTION = re.compile(r"^## (.+)\n", re.MULTILINE)
_SUBSECTION = re.compile(r"^### (.+)\n", re.MULTILINE)
_SPEAKER = re.compile(r"^- \*\*.+?\*\*[:：] ?", re.MULTILINE)


@dataclass(frozen=True)
class Blinded:
    text: str
    unknown_sections: tuple[str, ...]
    tells: tuple[str, ...]  # Words left in the prose that may give it away, or may be innocent.


def blind(report: str, seats: Sequence[str], task: ResearchTask) -> Blinded:
    opening, sections = _split(_without_references(report), _SECTION)
    sections = list(takewhile(lambda section: section[0] not in _RULES["appendix"], sections))
    kept = [_section(heading, body) for heading, body in sections if heading in _KEPT]
    if not kept:
        raise UpstreamFault(f"The report has no section that {RULES_FILE.name} knows.")
    unknown = tuple(heading for heading, _ in sections if heading not in (*_KEPT, *_RULES["dropped"]))
    names = "|".join(map(re.escape, sorted(seats, key=len, reverse=True))) or "(?!)"
    text = _reworded("\n\n".join([_paragraphs(opening), *kept]), names, task)
    tells = re.findall(_RULES["tells"].replace("SEAT", names), text)
    return Blinded(text, unknown, tuple(dict.fromkeys(tell for tell in tells if not _is_subject(tell, task))))


def _split(text: str, heading: re.Pattern[str]) -> tuple[str, list[tuple[str, str]]]:
    opening, *parts = heading.split(text)
    return opening, list(zip(parts[::2], parts[1::2], strict=True))


def _section(heading: str, body: str) -> str:
    opening, subsections = _split(body, _SUBSECTION)
    subsections = [each for each in subsections if not each[0].startswith(tuple(_RULES["left_out"]))]
    return "\n\n".join([_part("##", heading, opening), *(_part("###", *each) for each in subsections)])


def _part(marks: str, heading: str, body: str) -> str:
    if heading in _RULES["renamed"]:
        heading, body = _RULES["renamed"][heading], _SPEAKER.sub("- ", body)
    return f"{marks} {heading}\n\n{_paragraphs(body)}".strip()


def _paragraphs(text: str) -> str:
    """Without those that the page writes about itself."""
    paragraphs = (each.strip("\n") for each in text.split("\n\n"))
    return "\n\n".join(each for each in paragraphs if each and not each.startswith(tuple(_RULES["notes"])))


def _without_references(text: str) -> str:
    for pattern in _RULES["removed"]:
        text = re.sub(pattern, "", text)
    return text


def _reworded(text: str, names: str, task: ResearchTask) -> str:
    for pattern, neutral in _RULES["reworded"].items():

        def reword(match: re.Match[str], neutral: str = neutral) -> str:
            if _is_subject(match[0], task):
                return match[0]
            begins_sentence = re.search(r"(?:\A|[.!?|] |\n(?:- |#+ )?)\Z", match.string[: match.start()])
            return neutral.capitalize() if begins_sentence else neutral

        text = re.sub(pattern.replace("SEAT", names), reword, text, flags=re.IGNORECASE)
    return text


def _is_subject(words: str, task: ResearchTask) -> bool:
    """A task about the seats of a car keeps its seats."""
    return words.split()[-1].lower().removesuffix("s") in task.prompt.lower()

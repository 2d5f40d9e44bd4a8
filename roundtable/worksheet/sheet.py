"""The worksheet as its turns have left it: a fold over their changes, so a fork or a retry needs nothing of its own."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

from pydantic import Field

from roundtable.errors import InvalidInput
from roundtable.record import Record
from roundtable.worksheet.formulas import ancestors, renamed
from roundtable.worksheet.lines import Change, Clash, Line, Version, Worksheet


class Entry(NamedTuple):
    turn: int
    agent_id: str
    change: Change


class Sheet(Record):
    versions: dict[str, tuple[Version, ...]] = Field(default_factory=dict)  # By each line's key, oldest first.
    decides: str | None = None  # A key.
    clashes: tuple[Clash, ...] = ()

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> "Sheet":
        sheet, blind = Sheet(), dict[str, Line]()  # What seats defined blind, and no one has since.
        for turn, agent_id, change in entries:
            clashes: list[Clash] = []
            if change.blind:
                change, clashes = _kept_apart(change, sheet, blind, agent_id)
            sheet = sheet.after(Entry(turn, agent_id, change))
            sheet = sheet.model_copy(update={"clashes": (*sheet.clashes, *clashes)})
            blind = blind | {line.key: line for line in change.lines} if change.blind else blind
        return sheet

    @classmethod
    def behind(cls, worksheet: Worksheet) -> Self:
        """The one that computes to it, without its history."""
        versions = {
            line.key: (Version(**dict(line) | {"value": None if line.formula else line.value}),)
            for line in worksheet.lines
        }
        decides = worksheet.decides and worksheet.decides.casefold()
        return cls(versions=versions, decides=decides, clashes=worksheet.clashes)

    @property
    def lines(self) -> dict[str, Line]:
        return {key: versions[-1] for key, versions in self.versions.items()}

    def after(self, entry: Entry) -> Self:
        change, gone = entry.change, {name.casefold() for name in entry.change.removed}
        versions = {key: each for key, each in self.versions.items() if key not in gone}
        for line in change.lines:
            version = Version(**dict(line) | {"turn": entry.turn, "agent_id": entry.agent_id})
            versions[line.key] = (*(each for each in versions.get(line.key, ()) if each.turn != entry.turn), version)
        touched = gone | {line.key for line in change.lines}
        decides = (change.decides or "").casefold() or self.decides
        clashes = tuple(each for each in self.clashes if not {each.name.casefold(), each.other.casefold()} & touched)
        return type(self)(versions=versions, decides=decides if decides in versions else None, clashes=clashes)

    def set_to(self, values: Mapping[str, float]) -> tuple[Line, ...]:
        """Its inputs of these names, with these values."""
        lines = self.lines
        for name in values:
            if (line := lines.get(name.casefold())) is None or line.formula:
                inputs = ", ".join(each.name for each in lines.values() if not each.formula) or "none"
                raise InvalidInput(
                    f"The worksheet has no input named {name[:60]!r}. Its inputs are: {inputs}.", code="unknown_input"
                )
        return tuple(Line(**dict(lines[name.casefold()].set_to(value))) for name, value in values.items())

    def trying(self, values: Mapping[str, float]) -> Self:
        """With other values, and no trace of that in its history."""
        versions = dict(self.versions)
        for line in self.set_to(values):
            *earlier, last = versions[line.key]
            versions[line.key] = (*earlier, last.model_copy(update=dict(line)))
        return self.model_copy(update={"versions": versions})


def _kept_apart(change: Change, sheet: Sheet, blind: Mapping[str, Line], agent_id: str) -> tuple[Change, list[Clash]]:
    """Where its seat means something else by a name than an earlier blind seat did, its line gets a name of its own.

    So do its lines that rest on that one, and each seat's reckoning stays whole.
    """
    own, known = {line.key: line for line in change.lines}, sheet.lines
    shared = [key for key in own if key in blind and key in known]
    differing = [key for key in shared if own[key].definition != known[key].definition]
    suffix, names = "".join(each if each.isalnum() else "_" for each in agent_id[:20]), dict[str, str]()
    for key in (key for key in shared if key in differing or ancestors(key, own).intersection(differing)):
        names[key] = f"{own[key].name}_{suffix}"
        while names[key].casefold() in known.keys() | own.keys():
            names[key] += "_"
    lines = [
        line.model_copy(
            update={"name": names.get(key, line.name), "formula": line.formula and renamed(line.formula, names)}
        )
        for key, line in own.items()
        if key in names or key not in shared
    ]
    decides = None if sheet.decides else names.get((change.decides or "").casefold(), change.decides)
    clashes = [Clash(name=known[key].name, other=names[key]) for key in differing]
    return Change(lines=lines, decides=decides, blind=True), clashes

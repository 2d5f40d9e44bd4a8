"""The addresses that notices go to: `notify` in config.yaml. An address holds a key, and is never shown."""

from dataclasses import dataclass, field

from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from roundtable.config import load_config
from roundtable.config_editing import edited_list
from roundtable.digests import digest
from roundtable.errors import Conflict, NotFound
from roundtable.settings import Settings
from roundtable.viewer import Viewer, user_id_of


@dataclass(frozen=True)
class Channel:
    url: str = field(repr=False)
    user: str | None = None
    name: str | None = None

    @property
    def id(self) -> str:
        return digest(f"{self.user}\n{self.url}")[:32]

    def tells(self, owner: Viewer) -> bool:
        return self.user == owner.id if self.user else owner.is_admin


def load_channels(settings: Settings) -> list[Channel]:
    """In the file's order. An entry with no address has an empty one."""
    return [
        Channel(entry.url.get_secret_value().strip(), entry.user and user_id_of(entry.user), entry.name)
        for entry in load_config(settings).notify
    ]


def find_channel(settings: Settings, channel_id: str) -> Channel:
    if found := next((each for each in load_channels(settings) if each.id == channel_id), None):
        return found
    raise NotFound("There is no such address. It may have been changed in config.yaml.")


def add_channel(settings: Settings, channel: Channel) -> None:
    with edited_list(settings, "notify") as entries:
        if any(each.id == channel.id for each in load_channels(settings)):
            raise Conflict("That address is there already.", code="channel_exists")
        fields = {"url": channel.url, "user": channel.user, "name": channel.name}
        entries.append({key: DoubleQuotedScalarString(value) for key, value in fields.items() if value})


def remove_channel(settings: Settings, channel_id: str) -> None:
    with edited_list(settings, "notify") as entries:
        find_channel(settings, channel_id)
        for index, channel in reversed(list(enumerate(load_channels(settings)))):
            if channel.id == channel_id:
                del entries[index]

"""Each user's notices and, for admins, the addresses that they are sent to."""

import asyncio
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field, StringConstraints

from api.errors import may_answer
from api.guards.sign_in import ADMINS_ONLY, TheViewer
from api.parameters import TheLanguage
from api.service import TheService
from db.notices import notices
from db.people import users
from roundtable.errors import InvalidInput
from roundtable.notices.channels import Channel, add_channel, find_channel, load_channels, remove_channel
from roundtable.notices.notice import Notice
from roundtable.notices.sending import service_of
from roundtable.record import Record
from roundtable.talk.seating import Name
from roundtable.viewer import user_id_of

router = APIRouter(prefix="/api", tags=["notices"])

_TRIAL = {"en": "This is a test. Notices will arrive here.", "zh": "这是一条测试消息。以后的通知会发到这里。"}


class NewChannel(Record):
    url: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
    user: Name | None = Field(default=None, description="Whose notices it gets. Left out, those of admins.")
    name: Name | None = None


class ChannelView(Record):
    id: str
    service: str | None = Field(description="Such as Slack. Null if the address cannot be read.")
    user: str | None
    name: str | None


class ChannelTest(Record):
    sent: bool


@router.get("/notices")
async def list_notices(service: TheService, viewer: TheViewer) -> list[Notice]:
    """The newest fifty, newest first. `page` is a path of the web app."""
    return await service.database.read(notices.of, viewer)


@router.get("/channels", dependencies=[ADMINS_ONLY])
async def list_channels(service: TheService) -> list[ChannelView]:
    """An address holds a key, so it is never sent back."""
    return await asyncio.to_thread(lambda: [_view(each) for each in load_channels(service.settings)])


@router.post("/channels", status_code=201, dependencies=[ADMINS_ONLY], responses=may_answer(409))
async def create_channel(service: TheService, asked: NewChannel) -> ChannelView:
    """Saves it under `notify` in config.yaml."""
    channel = Channel(asked.url, asked.user and user_id_of(asked.user), asked.name)
    view = await asyncio.to_thread(_view, channel)
    if view.service is None or not asked.url.isprintable():
        raise InvalidInput("Apprise cannot read that address. It should look like feishu://TOKEN or json://HOST/PATH.")
    if channel.user and not await service.database.read(users.is_known, channel.user):
        raise InvalidInput(f"There is no user {channel.user!r}. Invite them first.")
    await asyncio.to_thread(add_channel, service.settings, channel)
    return view


@router.delete("/channels/{channel_id}", status_code=204, dependencies=[ADMINS_ONLY], responses=may_answer(404))
async def delete_channel(service: TheService, channel_id: str) -> None:
    await asyncio.to_thread(remove_channel, service.settings, channel_id)


@router.post("/channels/{channel_id}/test", dependencies=[ADMINS_ONLY], responses=may_answer(404))
async def try_channel(service: TheService, language: TheLanguage, channel_id: str) -> ChannelTest:
    """Sends one message, and says whether its service took it."""
    channel = await asyncio.to_thread(find_channel, service.settings, channel_id)
    return ChannelTest(sent=await service.notifier.send(channel, "Roundtable", _TRIAL[language], "/"))


def _view(channel: Channel) -> ChannelView:
    return ChannelView(id=channel.id, service=service_of(channel.url), user=channel.user, name=channel.name)

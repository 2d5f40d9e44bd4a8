"""Sends stored notices. No job waits for it, and no channel for another."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime

from db.core.database import Database, patiently
from db.notices import deliveries
from flows.runtime.background import repeat
from roundtable.errors import ConfigError, Unavailable
from roundtable.notices.channels import Channel, load_channels
from roundtable.notices.sending import send
from roundtable.settings import Settings

_LOOK_SECONDS = 2

logger = logging.getLogger("roundtable.notices")


class Notifier:
    def __init__(self, settings: Settings, database: Database, public_url: str) -> None:
        self._settings = settings
        self._database = database
        self._public_url = public_url
        self._senders: dict[str, asyncio.Task[None]] = {}  # By channel.
        self._threads = ThreadPoolExecutor(32, "notices")

    async def keep_sending(self) -> None:
        try:
            await repeat(self._look, _LOOK_SECONDS)
        finally:
            for sender in self._senders.values():
                sender.cancel()

    async def send(self, channel: Channel, title: str, text: str, page: str) -> bool:
        body = f"{text}\n{self._public_url}{page}"
        return await asyncio.get_running_loop().run_in_executor(self._threads, send, channel.url, title, body)

    async def _look(self) -> None:
        today = datetime.now().astimezone().date()
        if not await self._database.read(deliveries.is_any_due, today):
            return
        try:
            channels = {each.id: each for each in await asyncio.to_thread(load_channels, self._settings)}
        except ConfigError as error:
            raise Unavailable(f"Notices wait until this is mended. {error}", code=error.code) from None
        self._senders = {name: sender for name, sender in self._senders.items() if not sender.done()}
        for channel_id in await self._database.write(deliveries.route, today, list(channels.values())):
            if channel_id not in self._senders:
                self._senders[channel_id] = asyncio.create_task(self._empty(channel_id, channels.get(channel_id)))

    async def _empty(self, channel_id: str, channel: Channel | None) -> None:
        """What was bound for a channel that has since been removed is dropped."""
        with suppress(Unavailable):
            while notice := await self._database.write(deliveries.claim, channel_id):
                is_done = channel is None or await self.send(channel, notice.title, notice.text, notice.page)
                await self._settle(notice.id, channel_id, is_done)
                if not is_done:
                    logger.warning("A notice could not be sent through the channel %s.", channel_id[:8])

    async def _settle(self, notice_id: str, channel_id: str, is_done: bool) -> None:
        await patiently(lambda: self._database.write(deliveries.settle, notice_id, channel_id, is_done=is_done))

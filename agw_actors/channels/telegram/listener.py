"""The long poll. Telegram forgets an update only once a later poll names it, which is after its commit."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any, NoReturn

import msgspec

from agw_actors.channels.protocol import Inbox, SendError
from agw_actors.channels.reconnecting import storing
from agw_actors.channels.telegram import wire
from agw_actors.channels.telegram.api import POLL_SECONDS, Api
from agw_actors.channels.telegram.inbound import UpdateReader
from agw_actors.domain.commands import COMMANDS
from agw_actors.domain.happenings import Click, Joined, PeopleLeft, Renamed
from agw_actors.domain.language import Language
from agw_actors.domain.messages import Person, storable
from agw_actors.domain.team import Status

log = logging.getLogger(__name__)

ALBUM_SECONDS = 1.0
_LONGEST_TOAST = 200
_MENUS: dict[str, Language] = {"": "en", "zh": "zh"}


class Listener:
    def __init__(self, channel: str, api: Api, stop_action_of: Callable[[int], str]) -> None:
        self.last_pong_at: float | None = None
        self.last_event_at: float | None = None
        self._channel = channel
        self._api = api
        self._stop_action_of = stop_action_of
        self._has_menu = False
        self._titles: dict[int, str] = {}

    async def poll(self, inbox: Inbox) -> NoReturn:
        reader = UpdateReader(self._channel, await self._api.call("getMe", wire.User))
        await self._set_menu()
        updates = await self._updates(wait=0)
        inbox.report(Status("connected"))
        while True:
            updates = await self._with_whole_album(updates)
            for _, group in groupby(_readable(updates), _album_or_update):
                with storing():
                    await self._hand_over(list(group), reader, inbox)
            # Named only once: after a quiet week, the numbers start anew.
            updates = await self._updates(offset=updates[-1]["update_id"] + 1 if updates else None)

    async def _updates(self, *, offset: int | None = None, wait: int = POLL_SECONDS) -> list[dict[str, Any]]:
        updates = await self._api.call(
            "getUpdates", list[dict[str, Any]], offset=offset, timeout=wait, allowed_updates=wire.UPDATE_KINDS
        )
        self.last_pong_at = time.time()
        self.last_event_at = self.last_pong_at if updates else self.last_event_at
        return updates

    async def _with_whole_album(self, updates: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Nothing marks an album's last picture."""
        known = 0
        while len(updates) > known and "media_group_id" in updates[-1].get("message", {}):
            await asyncio.sleep(ALBUM_SECONDS)
            known, updates = len(updates), await self._updates(wait=0)
        return updates

    async def _set_menu(self) -> None:
        """A menu takes only lower-case Latin names. The others can still be typed."""
        if self._has_menu:
            return
        with suppress(SendError):
            for language_code, language in _MENUS.items():
                menu = [
                    {"command": command.name.lower(), "description": command.help(language)}
                    for command in COMMANDS
                    if command.name.isalpha()
                ]
                await self._api.call("setMyCommands", bool, commands=menu, language_code=language_code)
            self._has_menu = True

    async def _hand_over(self, updates: list[wire.Update], reader: UpdateReader, inbox: Inbox) -> None:
        update = updates[0]
        if album := [each.message for each in updates if each.message]:
            await self._take_message(album, reader, inbox)
        elif query := update.callback_query:
            toast = await inbox.notice(reader.click(query))
            with suppress(SendError):  # It may have been pressed long ago.
                await self._api.call(
                    "answerCallbackQuery", bool, callback_query_id=query.id, text=toast[:_LONGEST_TOAST]
                )
        elif stopped := update.stopped_message_generation:
            chat = reader.chat(stopped.chat, stopped.message_thread_id)
            action = self._stop_action_of(stopped.draft_id)
            await inbox.notice(Click(f"stop-{update.update_id}", chat, Person(chat.chat_id, ""), action))
        elif (change := update.my_chat_member or update.chat_member) and (news := reader.membership(change)):
            await inbox.notice(news)

    async def _take_message(self, album: list[wire.Message], reader: UpdateReader, inbox: Inbox) -> None:
        first = album[0]
        chat, title = reader.chat(first.chat), storable(first.chat.title)
        if first.migrate_from_chat_id:  # The group has a new id, which an owner must allow anew.
            await inbox.notice(Joined(chat, first.date, title))
        if first.left_chat_member:
            await inbox.notice(PeopleLeft(chat, (str(first.left_chat_member.id),), first.date))
        if title != self._titles.get(first.chat.id, ""):
            await inbox.notice(Renamed(chat, title))
            self._titles[first.chat.id] = title
        if inbound := reader.message(album, self._api.clock_lead):
            await inbox.receive(inbound)


def _readable(updates: list[dict[str, Any]]) -> Iterator[wire.Update]:
    for update in updates:
        try:
            yield msgspec.convert(update, wire.Update)
        except msgspec.ValidationError as error:
            log.warning("Dropped the update %s, which cannot be read: %s", update.get("update_id"), error)


def _album_or_update(update: wire.Update) -> str | int:
    return (update.message and update.message.media_group_id) or update.update_id

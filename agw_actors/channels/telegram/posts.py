"""Puts posts, files and previews in a chat, stepping down in form and in place until people see them."""

import logging
import zlib
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from agw_actors.channels.bounded import Bounded
from agw_actors.channels.pacing import Pace
from agw_actors.channels.protocol import CannotPost
from agw_actors.channels.telegram import wire
from agw_actors.channels.telegram.api import Api, BadRequest
from agw_actors.channels.telegram.ids import chat_and_number, message_key
from agw_actors.channels.telegram.markup import as_typed, written
from agw_actors.domain.messages import Post
from agw_actors.domain.stream import File

log = logging.getLogger(__name__)

T = TypeVar("T")

_LARGEST_PHOTO = 10_000_000
_PHOTO_TYPES = ("image/png", "image/jpeg", "image/webp")
_LONGEST_BUTTON_ROW = 30  # In characters. Beyond it, a phone cuts the labels short.
# Telegram would fetch the address, and with it whatever an agent has put into it.
_NO_LINK_PREVIEW = {"is_disabled": True}


class Posts:
    def __init__(self, api: Api, bot_id: str) -> None:
        self._api = api
        self._bot_id = bot_id
        self._pace = Pace(1 / 25, burst=5)  # A bot may post 30 times a second, in all its chats together.
        self._stop_actions = Bounded[int, str]()

    async def send(self, post: Post) -> str:
        extras = {"reply_markup": _keyboard(post), "link_preview_options": _NO_LINK_PREVIEW}
        return await _with_text(post, partial(self._place, "sendMessage", post, **extras))

    async def edit(self, key: str, post: Post) -> None:
        chat_id, number = chat_and_number(key)
        extras = {"reply_markup": _keyboard(post), "link_preview_options": _NO_LINK_PREVIEW}
        try:
            await _with_text(
                post, partial(self._call, "editMessageText", chat_id=chat_id, message_id=number, **extras)
            )
        except BadRequest as refusal:
            if not refusal.says("not modified"):
                raise

    async def send_file(self, post: Post, file: File) -> str:
        if file.media_type in _PHOTO_TYPES and len(file.data) <= _LARGEST_PHOTO:
            with suppress(BadRequest):  # A very long screenshot, say.
                return await self._place("sendPhoto", post, photo=file, reply_markup=_keyboard(post))
        return await self._place("sendDocument", post, document=file, reply_markup=_keyboard(post))

    async def preview(self, post: Post) -> None:
        """A preview has no buttons but Telegram's own Stop, which stands for the post's."""
        draft_id = zlib.crc32(post.key.encode()) % 2**31 or 1
        if post.buttons:
            self._stop_actions[draft_id] = post.buttons[0].action
        extras = {"draft_id": draft_id, "can_stop": bool(post.buttons)}
        await _with_text(post, partial(self._call, "sendMessageDraft", **_place_of(post), **extras))

    def stop_action_of(self, draft_id: int) -> str:
        return self._stop_actions.get(draft_id, "")

    async def _place(self, method: str, post: Post, **content: Any) -> str:
        """Under the message that asked, else in its topic, else in the chat."""
        place: dict[str, Any] = _place_of(post)
        if post.reply_to:
            _, number = chat_and_number(post.reply_to)
            place["reply_parameters"] = {"message_id": number, "allow_sending_without_reply": True}
        try:
            sent = await self._call(method, wire.Message, **place, **content)
        except BadRequest as refusal:
            if not (refusal.moved_to or refusal.says("thread not found", "topic_deleted")):
                raise
            sent = await self._call(
                method, wire.Message, chat_id=refusal.moved_to or place["chat_id"], **content
            )
        return message_key(self._bot_id, sent.chat.id, sent.message_id)

    async def _call(self, method: str, result_type: Any = object, /, **parameters: Any) -> Any:
        await self._pace.wait()
        return await self._api.call(method, result_type, **parameters)


async def _with_text(post: Post, call: Callable[..., Awaitable[T]]) -> T:
    message = written(post)
    try:
        return await call(text=message.text, entities=message.entities)
    except BadRequest as refusal:
        if not refusal.says("entit", "url"):
            raise
        log.warning("Sending Markdown as it was typed. %s", refusal)
    message = as_typed(post)
    return await call(text=message.text, entities=message.entities)


def _place_of(post: Post) -> dict[str, int | None]:
    chat_id, topic_id = int(post.chat.chat_id), post.chat.topic_id
    if chat_id < 0 and not post.chat.is_group:  # The id of an anonymous administrator is the group's own.
        raise CannotPost("somebody who writes as a group or a channel has no private chat")
    return {"chat_id": chat_id, "message_thread_id": int(topic_id) if topic_id else None}


def _keyboard(post: Post) -> dict[str, Any] | None:
    buttons = [
        {"text": button.label, "callback_data": button.action}
        | ({} if button.style == "default" else {"style": button.style})
        for button in post.buttons
    ]
    fit_one_row = sum(len(button.label) for button in post.buttons) <= _LONGEST_BUTTON_ROW
    return (
        {"inline_keyboard": [buttons] if fit_one_row else [[each] for each in buttons]} if buttons else None
    )

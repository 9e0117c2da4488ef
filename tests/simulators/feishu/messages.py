"""Sending, replying, editing and fetching."""

import time

from tests.simulators.feishu.content import (
    CARD_BYTES,
    TEXT_BYTES,
    card_refusal,
    json_object,
    read_card,
    read_text,
)
from tests.simulators.feishu.tenant import Content, Message, Refusal, new_id


class Messages:
    def __init__(self, tenant):
        self._tenant = tenant
        self._sent = {}  # (app, uuid): (reply, when)

    def send(self, app, request, body, size):
        id_type = "open_id" if body.get("receive_id", "").startswith("ou_") else "chat_id"
        if request.query.get("receive_id_type") != id_type or not body.get("receive_id"):
            raise Refusal(230001, "invalid receive_id")
        return self._repeat(app, body) or self._store(app, body, size, body["receive_id"])

    def reply(self, app, request, body, size):
        if repeat := self._repeat(app, body):
            return repeat
        target = self._tenant.messages.get(request.match_info["message_id"])
        if target is None:
            raise Refusal(231003, "The message is not found, maybe not exist or deleted")
        if target.recalled:
            raise Refusal(230011, "The message was withdrawn")
        if body.get("reply_in_thread") and not target.topic:
            target.topic = new_id("omt")
            self._tenant.topic_roots[target.topic] = target.id
        place = {"reply_to": target.id, "root_id": target.root_id or target.id, "topic": target.topic}
        return self._store(app, body, size, target.chat_id, **place)

    def edit(self, app, request, body, size):
        message = self._tenant.messages.get(request.match_info["message_id"])
        if message is None or message.recalled:
            raise Refusal(230011, "The message was withdrawn")
        if message.sender_id != app.bot_id or message.kind != "interactive" or message.card:
            raise Refusal(230001, "only a card that this app sent as JSON can be replaced")
        if size > CARD_BYTES:
            raise Refusal(230025, "The length of the message content reaches its limit")
        if not self._tenant.admits(message.id, self._tenant.rules.sends_per_chat):
            raise Refusal(230020, "This operation triggers the frequency limit")
        content = read_card(json_object(body.get("content")))
        content.texts[:0] = message.content.texts
        message.content = content
        return {"data": {}}

    def fetch(self, app, request, body, size):
        message = self._tenant.messages.get(request.match_info["message_id"])
        if message is None or message.recalled:
            raise Refusal(231003, "The message is not found, maybe not exist or deleted")
        names = self._tenant.names if request.query.get("with_sender_name", "").lower() == "true" else {}
        return {"data": {"items": list(_items(message, names))}}

    def chat(self, app, request, body, size):
        return {"data": {"name": self._tenant.names.get(request.match_info["chat_id"])}}

    def _repeat(self, app, body):
        uuid = body.get("uuid", "")
        if len(uuid) > 50:
            raise Refusal(230001, "the uuid is longer than 50 characters")
        reply, when = self._sent.get((app, uuid), (None, 0))
        return reply if uuid and time.monotonic() - when < self._tenant.rules.uuid_life else None

    def _store(self, app, body, size, chat_id, **place):
        kind, fields = body.get("msg_type"), json_object(body.get("content"))
        card = resource = None
        if chat_id in app.removed_from:
            raise Refusal(230002, "The bot can not be outside the group")
        if kind not in ("text", "interactive", "image", "file"):
            raise Refusal(230001, "invalid msg_type")
        if size > (TEXT_BYTES if kind == "text" else CARD_BYTES):
            raise Refusal(230025, "The length of the message content reaches its limit")
        if kind == "text":
            content = read_text(fields)
        elif kind in ("image", "file"):
            resource = self._tenant.uploads.get((app, fields.get(f"{kind}_key")))
            if resource is None or resource.type != kind:
                raise Refusal(230001, f"invalid {kind}_key")
            content = Content([""])
        elif fields.get("type") == "card":
            card = self._tenant.cards.get(fields["data"]["card_id"])
            if card is None or card.app is not app or card.sent:
                raise card_refusal(11310, "cardid is invalid")
            content = card.content
        else:
            content = read_card(fields)
        if not self._tenant.admits(chat_id, self._tenant.rules.sends_per_chat):
            raise Refusal(230020, "This operation triggers the frequency limit")

        if card:
            card.sent = True
        message = Message(
            chat_id, app.bot_id, kind, content, from_bot=True, card=card, resource=resource, **place
        )
        self._tenant.messages[message.id] = message
        reply = {"data": {"message_id": message.id, "chat_id": chat_id, "msg_type": kind}}
        self._sent[app, body.get("uuid", "")] = reply, time.monotonic()
        return reply


def _items(message, names, upper=None):
    """A forward's messages follow it in one flat list."""
    yield {
        "message_id": message.id,
        "msg_type": message.kind,
        "sender": {"id": message.sender_id, "sender_name": names.get(message.sender_id)},
        "body": {"content": message.source or "{}"},
        "mentions": [{"key": key, "id": who, "name": name} for key, (who, name) in message.mentioned.items()],
        "upper_message_id": upper,
    }
    for held in message.forwarded:
        yield from _items(held, names, message.id)

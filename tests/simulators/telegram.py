"""Telegram's Bot API for one bot, with its limits and faults, and the people who talk to it.

Tests name people and chats by their ids, as strings. Groups have negative ones.
"""

import json
import re
import threading
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from itertools import count
from random import SystemRandom
from urllib.parse import unquote

from tests.simulators.http_server import HttpServer

_LONGEST_TEXT = 4_096
_LARGEST_DOWNLOAD = 20 * 2**20
_SERIALISED = (
    "entities",
    "reply_markup",
    "reply_parameters",
    "link_preview_options",
    "commands",
    "allowed_updates",
)
_NUMBERS = ("chat_id", "message_id", "message_thread_id", "draft_id", "offset", "timeout", "limit")
_FOUND_IN_TEXT = {"bot_command": r"(?<!\S)/\w+(?:@\w+)?", "mention": r"(?<![\w/])@\w{4,32}"}


class Refusal(Exception):
    def __init__(self, code, description, **parameters):
        self.reply = {"ok": False, "error_code": code, "description": description, "parameters": parameters}


@dataclass
class Seen:
    """One of the bot's messages, as a member of its chat sees it."""

    id: int
    reply_to: int | None = None
    topic: int | None = None
    file: tuple[str | None, bytes] | None = None  # A photo has no name.
    author: str | None = None
    fold: str = ""
    texts: list[str] = field(default_factory=list)  # Every text that it has shown, oldest first.
    actions: dict[str, str] = field(default_factory=dict)
    mentions: frozenset[str] = frozenset()  # Whom it notified: ids, and user names.
    source: dict = field(default_factory=dict)

    @property
    def text(self):
        return self.texts[-1] if self.texts else ""

    @property
    def buttons(self):
        return tuple(self.actions)

    def show(self, call):
        text, entities = call.get("text", ""), call.get("entities") or []
        if "text" in call or not self.file:
            _check_text(text, entities)
        rows = (call.get("reply_markup") or {}).get("inline_keyboard", [])
        actions = {button["text"]: button["callback_data"] for row in rows for button in row}
        if any(not 1 <= len(action.encode()) <= 64 for action in actions.values()):
            raise Refusal(400, "Bad Request: BUTTON_DATA_INVALID")
        spans = [(entity, _span(text, entity)) for entity in entities]
        prose = body = text
        author, fold = None, ""
        for entity, span in spans:
            if entity["type"] in ("code", "pre"):
                prose = prose.replace(span, "")
            elif entity["type"] == "bold" and entity["offset"] == 0 and text.startswith(f"{span}\n"):
                author, body = span, body.removeprefix(f"{span}\n")
            elif entity["type"] == "expandable_blockquote":
                fold, body = span, body.replace(f"{span}\n", "", 1)
        linked = re.findall(r"tg://user\?id=(\d+)", " ".join(entity.get("url", "") for entity in entities))
        self.mentions = frozenset([*linked, *re.findall(_FOUND_IN_TEXT["mention"], prose)])
        self.author, self.fold, self.actions, self.source = author, fold, actions, call
        self.texts.append(body)


class TelegramSimulator(HttpServer):
    username = "team_bot"

    def __init__(self, *, posts_a_minute=60, group_posts_a_minute=20):
        self.bot = {"id": SystemRandom().randrange(10**9, 10**10), "is_bot": True, "first_name": "Team"}
        self.token = f"{self.bot['id']}:secret-of-the-bot"
        self.names = {}
        self.privacy_mode = False
        self.webhook = ""
        self.menus = {}
        self.previews = defaultdict(list)  # By chat.
        self.calls = Counter()
        self.refusals = []
        self._limits = {False: posts_a_minute, True: group_posts_a_minute}
        self._changed = threading.Condition()
        self._update_ids = count(500)
        self._message_ids = defaultdict(lambda: count(1))
        self._updates = []
        self._confirmed = set()
        self._allowed = []
        self._messages = {}
        self._seen = defaultdict(dict)
        self._files = {}
        self._toasts = {}
        self._posted_at = defaultdict(list)
        self._faults = []
        self._moved = {}
        self._kicked_from = set()
        self._poller = None

    @property
    def settings(self):
        """Those of a channel that connects to it."""
        paces = {"chat_posts_a_minute": self._limits[False], "group_posts_a_minute": self._limits[True]}
        return {"type": "telegram", "token": self.token, "base_url": self.url, **paces}

    # What people do. A message is named by its chat and number.

    def say(self, chat_id, sender_id, text, *, mention_bot=False, direct=False, entities=(), **how):
        text = f"@{self.username} {text}" if mention_bot else text
        return self.post(chat_id, sender_id, text=text, entities=[*entities, *_entities_in(text)], **how)

    def share(self, chat_id, sender_id, data, *, name=None, text=None, kind=None, direct=False, **how):
        """A file, or with no `name` a photo. The `kind` "audio" is a voice note."""
        file = self._file(data)
        if kind == "audio":
            content = {"voice": file | {"duration": 1, "mime_type": "audio/ogg"}}
        elif name:
            content = {"document": file | {"file_name": name}}
        else:
            sizes = [(self._file(b"thumbnail"), 90), (file, 1_280)]
            content = {"photo": [each | {"width": side, "height": side} for each, side in sizes]}
        if text:
            content |= {"caption": text, "caption_entities": _entities_in(text)}
        return self.post(chat_id, sender_id, **content, **how)

    def post(self, chat_id, sender_id, *, quote=None, topic=None, age=0, **content):
        with self._changed:
            message = self._new_message(int(chat_id), self._user(sender_id), topic, age) | content
            if quote or topic:
                number = quote[1] if isinstance(quote, tuple) else quote or topic
                opening = {"message_id": topic, "date": 1, "chat": message["chat"]}
                message["reply_to_message"] = self._messages.get((int(chat_id), number), opening)
            self._messages[key := (int(chat_id), message["message_id"])] = message
            quotes_bot = message.get("reply_to_message", {}).get("from") == self.bot
            is_for_bot = quotes_bot or message.get("text", "").startswith("/")
            if not (self.privacy_mode and int(chat_id) < 0) or is_for_bot:
                self.raise_update(key, message=message)
            return key

    def click(self, chat_id, message_id, sender_id, label):
        """Returns the toast."""
        with self._changed:
            data = self._seen[int(chat_id)][message_id].actions[label]
            query = {"id": f"q{len(self._toasts)}", "from": self._user(sender_id), "chat_instance": "1"}
            query |= {"message": self._messages[int(chat_id), message_id], "data": data}
            self._toasts[query["id"]] = None
            self.raise_update(query["id"], callback_query=query)
            assert self._changed.wait_for(lambda: self._toasts[query["id"]] is not None, 60)
            return self._toasts[query["id"]]

    def stop_preview(self, chat_id):
        preview = self.previews[chat_id][-1].source
        assert preview["can_stop"]
        stopped = {"chat": self._chat(int(chat_id)), "draft_id": preview["draft_id"]}
        self.raise_update(None, stopped_message_generation=stopped)

    def set_membership(self, chat_id, sender_id, *, is_member, age=0, of=None):
        """The bot's, or with `of` a person's, as an administrator is told."""
        statuses = ["left", "member"] if is_member else ["member", "left"]
        old, new = ({"status": status, "user": self._user(of) if of else self.bot} for status in statuses)
        change = {
            "chat": self._chat(int(chat_id)),
            "from": self._user(sender_id),
            "date": int(time.time() - age),
        }
        change |= {"old_chat_member": old, "new_chat_member": new}
        if not of:
            (self._kicked_from.discard if is_member else self._kicked_from.add)(int(chat_id))
        self.raise_update(key := object(), **{"chat_member" if of else "my_chat_member": change})
        return key

    def upgrade(self, chat_id, new_id, sender_id):
        """Makes a group a supergroup."""
        self._moved[int(chat_id)] = int(new_id)
        return self.post(new_id, sender_id, migrate_from_chat_id=int(chat_id))

    def raise_update(self, key, **update):
        with self._changed:
            if update.keys() & self._allowed if self._allowed else "chat_member" not in update:
                self._updates.append((key, {"update_id": next(self._update_ids), **update}))
                self._changed.notify_all()

    def fail(self, how, method="sendMessage", *, times=1):
        """`how` is a `Refusal`, "html" (a 502), "dropped", or "lost_response", after it took effect."""
        with self._changed:
            self._faults += [(method, how)] * times

    def close_connections(self):
        with self._changed:
            self._poller = None
            self._changed.notify_all()

    # What people see

    def answers(self, chat_id):
        with self._changed:
            return list(self._seen[int(chat_id)].values())

    def acks(self, key):
        """Whether the bot has confirmed that update."""
        return key in self._confirmed

    def open_connections(self):
        return int(self._poller is not None)

    # The Bot API

    def serve(self, request):
        if download := re.fullmatch("/file/bot([^/]+)/files/(.+)", unquote(request.route)):
            data = self._files.get(download[2]) if download[1] == self.token else None
            return request.respond(data or b"", 200 if data else 404)
        token, method = re.fullmatch("/bot([^/]+)/(.+)", unquote(request.route)).groups()
        match self._answer(token, method, _parameters(request), request):
            case "dropped":
                return request.drop()
            case "html":
                return request.respond(b"<h1>Bad Gateway</h1>", 502)
            case reply:
                return request.respond(reply, reply.get("error_code", 200))

    def _answer(self, token, method, call, handler):
        with self._changed:
            self.calls[method] += 1
            fault = next((each for each in self._faults if each[0] == method), (method, None))
            if how := fault[1]:
                self._faults.remove(fault)
            try:
                if token != self.token:
                    raise Refusal(401, "Unauthorized")
                if isinstance(how, Refusal):
                    raise how
                if how in ("html", "dropped"):
                    return how
                if not hasattr(self, f"_{method}"):
                    raise Refusal(404, "Not Found")
                result = getattr(self, f"_{method}")(
                    call | {"handler": handler} if method == "getUpdates" else call
                )
            except Refusal as refusal:
                self.refusals.append(refusal.reply["description"])
                return refusal.reply
            return "dropped" if how or result is None else {"ok": True, "result": result}

    def _getMe(self, _):
        abilities = {"can_join_groups": True, "can_read_all_group_messages": not self.privacy_mode}
        return self.bot | {"username": self.username} | abilities

    def _getWebhookInfo(self, _):
        return {
            "url": self.webhook,
            "has_custom_certificate": False,
            "pending_update_count": len(self._updates),
        }

    def _getUpdates(self, call):
        if self.webhook:
            raise Refusal(409, "Conflict: can't use getUpdates method while webhook is active")
        self._allowed = call.get("allowed_updates", self._allowed)
        while self._updates and self._updates[0][1]["update_id"] < call.get("offset", 0):
            self._confirmed.add(self._updates.pop(0)[0])
        self._poller = handler = call["handler"]
        deadline = time.monotonic() + call.get("timeout", 0)
        while self._poller is handler and not self._updates and time.monotonic() < deadline:
            self._changed.wait(0.05)
            if handler.has_left() and self._poller is handler:
                self._poller = None
        if self._poller is None:
            return None
        if self._poller is not handler:
            raise Refusal(409, "Conflict: terminated by other getUpdates request")
        self._poller = None
        return [update for _, update in self._updates[: call.get("limit", 100)]]

    def _setMyCommands(self, call):
        for command in call["commands"]:
            if not (
                re.fullmatch("[a-z0-9_]{1,32}", command["command"])
                and 1 <= len(command["description"]) <= 256
            ):
                raise Refusal(400, "Bad Request: BOT_COMMAND_INVALID")
        self.menus[call.get("language_code", "")] = {c["command"]: c["description"] for c in call["commands"]}
        return True

    def _sendMessage(self, call, file=None):
        chat_id, reply = call["chat_id"], call.get("reply_parameters") or {}
        self._admit(chat_id)
        reply_to = reply.get("message_id") if (chat_id, reply.get("message_id")) in self._messages else None
        if reply and not (reply_to or reply.get("allow_sending_without_reply")):
            raise Refusal(400, "Bad Request: message to be replied not found")
        seen = Seen(0, reply_to, call.get("message_thread_id"), file)
        seen.show(call)
        message = self._new_message(chat_id, self.bot, seen.topic) | {"text": call.get("text", "")}
        seen.id = message["message_id"]
        self._messages[chat_id, seen.id], self._seen[chat_id][seen.id] = message, seen
        return message

    def _sendDocument(self, call):
        return self._sendMessage(call, call["document"])

    def _sendPhoto(self, call):
        _, data = call["photo"]
        if not data.startswith((b"\x89PNG", b"\xff\xd8", b"RIFF")):
            raise Refusal(400, "Bad Request: IMAGE_PROCESS_FAILED")
        return self._sendMessage(call, (None, data))

    def _editMessageText(self, call):
        self._admit(call["chat_id"])
        if (seen := self._seen[call["chat_id"]].get(call["message_id"])) is None:
            raise Refusal(400, "Bad Request: message to edit not found")
        if all(call.get(part) == seen.source.get(part) for part in ("text", "entities", "reply_markup")):
            raise Refusal(400, "Bad Request: message is not modified")
        seen.show(call)
        message = self._messages[call["chat_id"], seen.id]
        message["text"] = call["text"]
        return message

    def _sendMessageDraft(self, call):
        if call["chat_id"] < 0 or not call["draft_id"]:
            raise Refusal(400, "Bad Request: TEXTDRAFT_PEER_INVALID")
        (preview := Seen(call["draft_id"])).show(call)
        self.previews[str(call["chat_id"])].append(preview)
        return True

    def _answerCallbackQuery(self, call):
        if len(call.get("text", "")) > 200:
            raise Refusal(400, "Bad Request: MESSAGE_TOO_LONG")
        self._toasts[call["callback_query_id"]] = call.get("text", "")
        self._changed.notify_all()
        return True

    def _getFile(self, call):
        if len(self._files[file_id := call["file_id"]]) > _LARGEST_DOWNLOAD:
            raise Refusal(400, "Bad Request: file is too big")
        return {"file_id": file_id, "file_unique_id": file_id, "file_path": f"files/{file_id}"}

    def _admit(self, chat_id):
        if chat_id in self._moved:
            description = "Bad Request: group chat was upgraded to a supergroup chat"
            raise Refusal(400, description, migrate_to_chat_id=self._moved[chat_id])
        if chat_id in self._kicked_from:
            raise Refusal(403, "Forbidden: bot was kicked from the group chat")
        now = time.monotonic()
        for place, seconds, most in ((chat_id, 60, self._limits[chat_id < 0]), ("all", 1, 30)):
            recent = self._posted_at[place] = [at for at in self._posted_at[place] if at > now - seconds]
            if len(recent) >= most:
                wait = int(recent[0] + seconds - now) + 1
                raise Refusal(429, f"Too Many Requests: retry after {wait}", retry_after=wait)
        for place in (chat_id, "all"):
            self._posted_at[place].append(now)

    def _new_message(self, chat_id, sender, topic, age=0):
        number, date = next(self._message_ids[chat_id]), int(time.time() - age)
        in_topic = {"message_thread_id": topic, "is_topic_message": True} if topic else {}
        return {"message_id": number, "date": date, "chat": self._chat(chat_id), "from": sender, **in_topic}

    def _chat(self, chat_id):
        if chat_id > 0:
            return {"id": chat_id, "type": "private", "first_name": self.names.get(str(chat_id), "Somebody")}
        return {"id": chat_id, "type": "supergroup", "title": self.names.get(str(chat_id), "A group")}

    def _user(self, user_id):
        return {"id": int(user_id), "is_bot": False, "first_name": self.names.get(user_id, "Somebody")}

    def _file(self, data):
        self._files[file_id := f"file{len(self._files)}"] = data
        return {"file_id": file_id, "file_unique_id": file_id, "file_size": len(data)}


def _parameters(request):
    """They come as JSON, in the query, or as a form."""
    kind = request.headers.get("Content-Type", "")
    if "json" in kind:
        return json.loads(request.body)
    given = dict(request.query)
    if "multipart" in kind:
        form = message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + request.body, policy=policy.HTTP)
        for part in form.iter_parts():
            name, data = part.get_param("name", header="Content-Disposition"), part.get_payload(decode=True)
            given[name] = (part.get_filename(), data) if part.get_filename() else data.decode()
    return {
        name: json.loads(value) if name in _SERIALISED + _NUMBERS else value for name, value in given.items()
    }


def _units(text):
    return len(text.encode("utf-16-le")) // 2


def _span(text, entity):
    start = 2 * entity["offset"]
    return text.encode("utf-16-le")[start : start + 2 * entity["length"]].decode("utf-16-le")


def _entities_in(text):
    return [
        {"type": kind, "offset": _units(text[: found.start()]), "length": _units(found[0])}
        for kind, pattern in _FOUND_IN_TEXT.items()
        for found in re.finditer(pattern, text, re.ASCII)
    ]


def _check_text(text, entities):
    if not text.strip():
        raise Refusal(400, "Bad Request: message text is empty")
    if _units(text) > _LONGEST_TEXT:
        raise Refusal(400, "Bad Request: message is too long")
    for entity in entities:
        if entity["length"] < 1 or entity["offset"] + entity["length"] > _units(text):
            raise Refusal(400, "Bad Request: can't parse entities: entity ends after the end of the text")
        if "url" in entity and not re.match(r"tg://|https?://[^/\s]+\.\w", entity["url"]):
            raise Refusal(400, f"Bad Request: entity URL '{entity['url']}' is invalid: Wrong HTTP URL")

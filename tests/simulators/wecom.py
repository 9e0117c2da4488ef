"""WeCom's long connection for one AI bot, with its limits and faults, and the people who talk to it."""

import json
import os
import threading
import time
import uuid
from base64 import b64decode, b64encode
from collections import defaultdict
from contextlib import suppress
from hashlib import md5
from urllib.parse import quote as percent_encoded

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.simulators.http_server import HttpServer
from tests.simulators.markdown_chat import Seen

_LONGEST_TEXT = 20_480
_LARGEST_CHUNK = 512 * 1024


class Refusal(Exception):
    pass


class WecomSimulator(HttpServer):
    bot_name = "Team"

    def __init__(self, *, posts_an_hour=1_000):
        self.bot_id, self.secret = f"aib{uuid.uuid4().hex}", "secret-of-the-bot"
        self.is_stored = lambda message_id: (
            True
        )  # A test's stand-in for the acknowledgement that WeCom lacks.
        self.names = {}  # WeCom tells a bot none of them.
        self.stream_seconds = 360
        self.is_deaf = False
        self.pings = self.subscriptions = 0
        self._limits = {60: posts_an_hour * 30 // 1_000, 3_600: posts_an_hour}
        self._changed = threading.Condition()
        self._subscriber = None
        self._callbacks = {}  # By request id: the chat.
        self._delivered = set()
        self._seen = defaultdict(dict)
        self._streams = {}  # By stream id: when it began.
        self._posted_at = defaultdict(list)
        self._files, self._uploads, self._toasts = {}, {}, {}
        self._faults = []

    def __enter__(self):
        self._sockets = serve(self._converse, "127.0.0.1", 0, close_timeout=1)
        self.socket_url = f"ws://127.0.0.1:{self._sockets.socket.getsockname()[1]}"
        threading.Thread(target=self._sockets.serve_forever, daemon=True).start()
        return super().__enter__()

    def __exit__(self, *_):
        self._sockets.shutdown()
        super().__exit__()

    @property
    def settings(self):
        """Those of a channel that connects to it."""
        bot = {"bot_id": self.bot_id, "secret": self.secret, "posts_an_hour": self._limits[3_600]}
        return {"type": "wecom", "base_url": self.socket_url, **bot}

    # What people do. A direct chat's id is its person's.

    def say(self, chat_id, sender_id, text, *, mention_bot=True, **fields):
        """In a group, only what mentions the bot reaches it."""
        content = text if chat_id == sender_id else f"@{self.bot_name} {text}"
        return self.post(chat_id, sender_id, "text", {"content": content}, **fields)

    def share(self, chat_id, sender_id, data, *, name=None, text=None):
        """A file, or with no `name` an image."""
        kind, content = "file" if name else "image", self.sealed(data, name)
        if text is None:
            return self.post(chat_id, sender_id, kind, content)
        words = {"msgtype": "text", "text": {"content": f"@{self.bot_name} {text}"}}
        return self.post(chat_id, sender_id, "mixed", {"msg_item": [words, {"msgtype": kind, kind: content}]})

    def sealed(self, data, name=None):
        key, padding = os.urandom(32), 32 - len(data) % 32
        cipher = Cipher(algorithms.AES(key), modes.CBC(key[:16])).encryptor()
        self._files[path := f"/{uuid.uuid4().hex}"] = name, cipher.update(data + bytes([padding]) * padding)
        return {"url": self.url + path, "aeskey": b64encode(key).decode().rstrip("=")}

    def post(self, chat_id, sender_id, kind, content, **fields):
        """Returns its id. With no connection, the message is lost."""
        message_id, request_id = uuid.uuid4().hex, uuid.uuid4().hex
        place = {"chattype": "single"} if chat_id == sender_id else {"chattype": "group", "chatid": chat_id}
        body = {"msgid": message_id, "aibotid": self.bot_id, "from": {"userid": sender_id}, "msgtype": kind}
        command = "aibot_event_callback" if kind == "event" else "aibot_msg_callback"
        with self._changed:
            self._callbacks[request_id] = chat_id
            if self._subscriber:
                frame = {
                    "cmd": command,
                    "headers": {"req_id": request_id},
                    "body": body | place | {kind: content} | fields,
                }
                self._subscriber.send(json.dumps(frame))
                self._delivered.add(message_id)
        return message_id

    def click(self, chat_id, message_id, sender_id, label):
        """Returns what that person's card says then."""
        key = self._seen[chat_id][message_id].actions[label]
        pressed = {"card_type": "button_interaction", "event_key": key, "task_id": message_id}
        self.post(
            chat_id, sender_id, "event", {"eventtype": "template_card_event", "template_card_event": pressed}
        )
        with self._changed:
            assert self._changed.wait_for(lambda: (message_id, sender_id) in self._toasts, 60)
            return self._toasts.pop((message_id, sender_id))

    def fail(self, code, command="aibot_send_msg"):
        self._faults.append((command, code))

    def close_connections(self):
        with self._changed:
            subscriber, self._subscriber = self._subscriber, None
        subscriber.close()

    # What people see

    def answers(self, chat_id):
        with self._changed:
            return list(self._seen[chat_id].values())

    def acks(self, message_id):
        return message_id in self._delivered and self.is_stored(message_id)

    def open_connections(self):
        return int(self._subscriber is not None)

    # The protocol

    def serve(self, request):
        name, sealed = self._files.get(request.route, (None, None))
        named = {"Content_Disposition": f'attachment; filename="{percent_encoded(name)}"'} if name else {}
        request.respond(sealed or b"", 200 if sealed else 404, **named)

    def _converse(self, socket):
        with suppress(ConnectionClosed):
            for frame in map(json.loads, socket):
                with self._changed:
                    reply = self._answer(socket, frame)
                    if not self.is_deaf:
                        socket.send(
                            json.dumps({"headers": frame["headers"], "errcode": 0, "errmsg": "ok"} | reply)
                        )
        with self._changed:
            if self._subscriber is socket:
                self._subscriber = None

    def _answer(self, socket, frame):
        command = frame["cmd"]
        try:
            if fault := next((each for each in self._faults if each[0] == command), None):
                self._faults.remove(fault)
                raise Refusal(fault[1], "injected")
            if command == "aibot_subscribe":
                return self._subscribe(socket, frame["body"])
            if socket is not self._subscriber:
                raise Refusal(846609, "aibot websocket not subscribed")
            body = getattr(self, f"_{command}")(frame.get("body"), frame["headers"]["req_id"])
        except Refusal as refusal:
            return dict(zip(("errcode", "errmsg"), refusal.args, strict=True))
        return {"body": body} if body else {}

    def _subscribe(self, socket, body):
        if (body["bot_id"], body["secret"]) != (self.bot_id, self.secret):
            raise Refusal(853000, "invalid bot_id or secret")
        if self._subscriber:
            evicted = {"msgtype": "event", "event": {"eventtype": "disconnected_event"}}
            with suppress(ConnectionClosed):
                self._subscriber.send(
                    json.dumps({"cmd": "aibot_event_callback", "headers": {}, "body": evicted})
                )
        self._subscriber = socket
        self.subscriptions += 1
        return {}

    def _ping(self, *_):
        self.pings += 1

    def _aibot_respond_msg(self, body, request_id):
        if (chat_id := self._callbacks.get(request_id)) is None:
            raise Refusal(846605, "invalid req_id")
        stream = body["stream"]
        if stream["id"] not in self._streams:
            self._admit(chat_id)
            self._streams[stream["id"]] = time.monotonic()
            self._seen[chat_id][stream["id"]] = Seen(stream["id"], streaming=True)
        if time.monotonic() > self._streams[stream["id"]] + self.stream_seconds:
            raise Refusal(846608, "stream message update expired")
        if (seen := self._seen[chat_id][stream["id"]]).streaming:  # Once finished, it takes no notice.
            seen.show(_checked(stream["content"])).streaming = not stream["finish"]

    def _aibot_send_msg(self, body, _):
        chat_id, kind = body["chatid"], body["msgtype"]
        if chat_id not in self._callbacks.values():
            raise Refusal(846607, "aibot send msg frequency limit exceeded")
        content, seen = body[kind], Seen(uuid.uuid4().hex)
        if kind == "markdown":
            seen.show(_checked(content["content"]))
        elif kind == "template_card":
            seen = Seen(
                content["task_id"], actions={each["text"]: each["key"] for each in content["button_list"]}
            )
            if len(seen.actions) > 6 or seen.id in self._seen[chat_id]:
                raise Refusal(42014, "invalid card")
        else:
            upload = self._uploads[content["media_id"]]
            seen.file = upload["filename"] if kind == "file" else None, upload["data"]
        self._admit(chat_id)
        self._seen[chat_id][seen.id] = seen

    def _aibot_respond_update_msg(self, body, _):
        [person_id], card = body["userids"], body["template_card"]
        self._toasts[card["task_id"], person_id] = card["sub_title_text"]
        self._changed.notify_all()

    def _aibot_upload_media_init(self, body, _):
        self._uploads[upload_id := uuid.uuid4().hex] = body | {"chunks": {}}
        return {"upload_id": upload_id}

    def _aibot_upload_media_chunk(self, body, _):
        if len(chunk := b64decode(body["base64_data"])) > _LARGEST_CHUNK:
            raise Refusal(40058, "the chunk is too large")
        self._uploads[body["upload_id"]]["chunks"][body["chunk_index"]] = chunk

    def _aibot_upload_media_finish(self, body, _):
        upload = self._uploads[body["upload_id"]]
        upload["data"] = data = b"".join(upload["chunks"][index] for index in range(upload["total_chunks"]))
        if (len(data), md5(data).hexdigest()) != (upload["total_size"], upload["md5"]):
            raise Refusal(40058, "the file is not whole")
        return {"media_id": body["upload_id"]}

    def _admit(self, chat_id):
        now, posted_at = time.monotonic(), self._posted_at[chat_id]
        if any(sum(at > now - seconds for at in posted_at) >= most for seconds, most in self._limits.items()):
            raise Refusal(846607, "aibot send msg frequency limit exceeded")
        posted_at.append(now)


def _checked(markdown):
    if not 0 < len(markdown.encode()) <= _LONGEST_TEXT:
        raise Refusal(40058, "the content is empty or too long")
    return markdown

"""WeChat's iLink API and CDN for one bot, with their limits and faults, and the people who talk to it."""

import json
import os
import threading
import time
import uuid
from base64 import b64decode, b64encode
from collections import Counter, defaultdict
from hashlib import md5
from itertools import count

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from tests.simulators.http_server import HttpServer
from tests.simulators.markdown_chat import Seen

_LONGEST_TEXT = 4_000
_POLL_SECONDS = 35


class WeixinSimulator(HttpServer):
    def __init__(self):
        self.bot_id = f"{uuid.uuid4().hex[:12]}@im.bot"
        self.token = f"{self.bot_id}:secret-of-the-bot"
        self.names = {}  # WeChat tells a bot none of them.
        self.replies_a_message = 10
        self.typing = defaultdict(list)  # By person: each status that was set.
        self.calls = Counter()
        self.cursors = []  # Each that a poll began from.
        self._changed = threading.Condition()
        self._ids = count(7_400_000_000_000_000_001)  # Beyond what a double holds.
        self._messages = []
        self._confirmed = 0
        self._contexts = {}  # By person: the latest token, and the replies that it has had.
        self._seen = defaultdict(list)
        self._cdn, self._uploads = {}, {}
        self._faults = []
        self._polls = set()
        self._scan = None

    @property
    def settings(self):
        """Those of a channel that connects to it."""
        addresses = {"base_url": self.url, "cdn_url": f"{self.url}/c2c", "chat_posts_a_minute": 1_200}
        return {"type": "weixin", "bot_id": self.bot_id, "token": self.token, **addresses}

    # What people do. There are only direct chats, whose id is their person's.

    def say(self, _chat_id, sender_id, text, *, quote=None):
        quoting = {"ref_msg": {"svr_id": quote}} if quote else {}
        return self.post(sender_id, {"type": 1, "text_item": {"text": text}} | quoting)

    def share(self, _chat_id, sender_id, data, *, name=None, text=None):
        """A file, or with no `name` an image. Each has its key in another form."""
        key = os.urandom(16)
        self._cdn[stored_as := f"{uuid.uuid4().hex}+/="] = _cipher(key).encryptor().update(_padded(data))
        media = {"encrypt_query_param": stored_as}
        if name:
            media["aes_key"] = b64encode(key.hex().encode()).decode()
            item = {"type": 4, "file_item": {"media": media, "file_name": name}}
        else:
            item = {"type": 2, "image_item": {"media": media, "aeskey": key.hex()}}
        return self.post(sender_id, item, *[{"type": 1, "text_item": {"text": text}}] * bool(text))

    def post(self, sender_id, *items):
        """Returns its id."""
        with self._changed:
            self._contexts[sender_id] = [context_token := uuid.uuid4().hex, 0]
            message = {"message_id": next(self._ids), "from_user_id": sender_id, "message_type": 1}
            message |= {"create_time_ms": int(time.time() * 1000), "context_token": context_token}
            self._messages.append(message | {"item_list": list(items)})
            self._changed.notify_all()
            return str(message["message_id"])

    def scan(self, person_id, *, number=None, ending="confirmed"):
        """With a `number`, the phone shows it, and it must be typed."""
        self._scan = person_id, number, ending

    def fail(self, how, method="sendmessage"):
        """`how` is a `ret`, or "html" (a 502)."""
        self._faults.append((method, how))

    def close_connections(self):
        with self._changed:
            self._polls.clear()
            self._changed.notify_all()

    # What people see

    def answers(self, person_id):
        with self._changed:
            return list(self._seen[person_id])

    def acks(self, message_id):
        """Whether a poll has begun from after it."""
        return any(str(message["message_id"]) == message_id for message in self._messages[: self._confirmed])

    def open_connections(self):
        return len(self._polls)

    # The API

    def serve(self, request):
        method = request.route.rpartition("/")[2]
        with self._changed:
            self.calls[method] += 1
            if fault := next((each for each in self._faults if each[0] == method), None):
                self._faults.remove(fault)
                reply = (b"Bad Gateway", 502) if fault[1] == "html" else ({"ret": fault[1]}, 200)
                return request.respond(*reply)
            if method in ("download", "upload", "get_bot_qrcode", "get_qrcode_status"):
                return getattr(self, f"_{method}")(request)
            kind, bearer = request.headers["AuthorizationType"], request.headers["Authorization"]
            if (kind, bearer) != ("ilink_bot_token", f"Bearer {self.token}"):
                return request.respond({"errcode": -14, "errmsg": "session timeout"})
            reply = getattr(self, f"_{method}")(json.loads(request.body), request)
            return request.drop() if reply is None else request.respond(reply)

    def _get_bot_qrcode(self, request):
        request.respond({"qrcode": "code", "qrcode_img_content": f"{self.url}/q/code"})

    def _get_qrcode_status(self, request):
        person_id, number, ending = self._scan or (None, None, "wait")
        status = ending if request.query.get("verify_code") == number else "need_verifycode"
        login = {"bot_token": self.token, "ilink_bot_id": self.bot_id, "ilink_user_id": person_id}
        request.respond({"status": status} | (login | {"baseurl": self.url} if status == "confirmed" else {}))

    def _notifystart(self, *_):
        return {"ret": 0}

    def _getupdates(self, call, request):
        self.cursors.append(call["get_updates_buf"])
        start = int(call["get_updates_buf"] or 0)
        self._confirmed = max(self._confirmed, start)
        self._polls.add(request)
        deadline = time.monotonic() + _POLL_SECONDS
        while len(self._messages) == start and time.monotonic() < deadline:
            self._changed.wait(0.05)
            if request.has_left() or request not in self._polls:
                return self._polls.discard(request)
        self._polls.discard(request)
        return {"msgs": self._messages[start:], "get_updates_buf": str(len(self._messages))}

    def _sendmessage(self, call, _):
        message = call["msg"]
        context = self._contexts.get(message["to_user_id"])
        if not (context and message.get("context_token")) or context[1] >= self.replies_a_message:
            return {"ret": -2, "errmsg": "rate limited"}
        seen, [item] = Seen(str(next(self._ids))), message["item_list"]
        if "text_item" not in item:
            content = item.get("image_item") or item["file_item"]
            key = bytes.fromhex(b64decode(content["media"]["aes_key"]).decode())
            padded = _cipher(key).decryptor().update(self._cdn[content["media"]["encrypt_query_param"]])
            seen.file = content.get("file_name"), padded[: -padded[-1]]
        elif len(item["text_item"]["text"]) > _LONGEST_TEXT:
            return {"ret": -1, "errmsg": "too long"}
        else:
            seen.show(item["text_item"]["text"])
        context[1] += 1
        self._seen[message["to_user_id"]].append(seen)
        return {"message_id": int(seen.id)}

    def _getconfig(self, *_):
        return {"typing_ticket": "ticket"}

    def _sendtyping(self, call, _):
        self.typing[call["ilink_user_id"]].append(call["status"])
        return {}

    def _getuploadurl(self, call, _):
        self._uploads[call["filekey"]] = call
        return {"upload_param": "up+/="}

    def _upload(self, request):
        announced = self._uploads[request.query["filekey"]]
        data = (
            _cipher(bytes.fromhex(announced["aeskey"]))
            .decryptor()
            .update(request.body)[: announced["rawsize"]]
        )
        if (len(request.body), md5(data).hexdigest()) != (announced["filesize"], announced["rawfilemd5"]):
            return request.respond(b"", 400)
        self._cdn[stored_as := uuid.uuid4().hex] = request.body
        return request.respond(b"", x_encrypted_param=stored_as)

    def _download(self, request):
        sealed = self._cdn.get(request.query["encrypted_query_param"])
        request.respond(sealed or b"", 200 if sealed else 404)


def _cipher(key):
    return Cipher(algorithms.AES(key), modes.ECB())


def _padded(data):
    padding = 16 - len(data) % 16
    return data + bytes([padding]) * padding

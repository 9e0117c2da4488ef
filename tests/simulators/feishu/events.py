"""The events that Feishu raises, as they are on the wire."""

import json
import time

from tests.simulators.feishu.tenant import new_id


def envelope(app, event_type, event):
    header = {
        "event_id": new_id("ev"),
        "event_type": event_type,
        "create_time": _now(),
        "token": "",
        "app_id": app.app_id,
        "tenant_key": "tenant",
    }
    return {"schema": "2.0", "header": header, "event": event}


def text_event(app, message, text, mentioned, *, direct, sender_type):
    """`mentioned` maps open ids to names. A mention stands where the text has "@name", else in front."""
    mentions, in_front = [], ""
    for number, (open_id, name) in enumerate(mentioned.items(), start=1):
        key = f"@_user_{number}"
        mentions.append({"key": key, "id": {"open_id": open_id}, "name": name})
        if f"@{name}" in text:
            text = text.replace(f"@{name}", key)
        else:
            in_front += f"{key} "
    content = {"text": in_front + text}
    return _message_event(app, message, content, direct=direct, sender_type=sender_type, mentions=mentions)


def resource_event(app, message, *, direct):
    resource = message.resource
    content = {f"{resource.type}_key": resource.key} | ({"file_name": resource.name} if resource.name else {})
    if message.kind == "post":
        words = [{"tag": "text", "text": message.content.texts[-1]}]
        if resource.type == "image":
            content = {"title": "", "content": [words, [{"tag": "img"} | content]]}
        else:
            content = {"title": "", "content": [words], "files": [content]}
    return _message_event(app, message, content, direct=direct)


def _message_event(app, message, content, *, direct, sender_type="user", mentions=()):
    fields = {
        "message_id": message.id,
        "root_id": message.root_id,
        "parent_id": message.reply_to,
        "thread_id": message.topic,
        "create_time": _now(),
        "chat_id": message.chat_id,
        "chat_type": "p2p" if direct else "group",
        "message_type": message.kind,
        "content": json.dumps(content, ensure_ascii=False),
        "mentions": mentions,
    }
    event = {
        "sender": {"sender_id": {"open_id": message.sender_id}, "sender_type": sender_type},
        "message": {key: value for key, value in fields.items() if value},
    }
    return envelope(app, "im.message.receive_v1", event)


def _now():
    return str(time.time_ns() // 1_000_000)

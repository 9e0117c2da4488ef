"""The events that Feishu raises, as they are on the wire."""

import json
import time

from tests.simulators.feishu.tenant import new_id

_last_time = 0


def envelope(app, event_type, event):
    header = {
        "event_id": new_id("ev"),
        "event_type": event_type,
        "create_time": now(),
        "token": "",
        "app_id": app.app_id,
        "tenant_key": "tenant",
    }
    return {"schema": "2.0", "header": header, "event": event}


def write_text(message, text, mentioned):
    """`mentioned` maps open ids to names. A mention stands where the text has "@name", else in front."""
    in_front = ""
    for number, (open_id, name) in enumerate(mentioned.items(), start=1):
        key = f"@_user_{number}"
        message.mentioned[key] = open_id, name
        if f"@{name}" in text:
            text = text.replace(f"@{name}", key)
        else:
            in_front += f"{key} "
    message.source = json.dumps({"text": in_front + text}, ensure_ascii=False)


def write_resource(message):
    resource = message.resource
    content = {f"{resource.type}_key": resource.key} | ({"file_name": resource.name} if resource.name else {})
    if message.kind == "post":
        words = [{"tag": "text", "text": message.content.texts[-1]}]
        if resource.type == "image":
            content = {"title": "", "content": [words, [{"tag": "img"} | content]]}
        else:
            content = {"title": "", "content": [words], "files": [content]}
    message.source = json.dumps(content, ensure_ascii=False)


def message_event(message, *, direct, sender_type="user", age=0):
    mentioned = message.mentioned.items()
    fields = {
        "message_id": message.id,
        "root_id": message.root_id,
        "parent_id": message.reply_to,
        "thread_id": message.topic,
        "create_time": now(age),
        "chat_id": message.chat_id,
        "chat_type": "p2p" if direct else "group",
        "message_type": message.kind,
        "content": message.source,
        "mentions": [{"key": key, "id": {"open_id": who}, "name": name} for key, (who, name) in mentioned],
    }
    return {
        "sender": {"sender_id": {"open_id": message.sender_id}, "sender_type": sender_type},
        "message": {key: value for key, value in fields.items() if value},
    }


def now(age=0):
    """It never repeats, since a test writes faster than a person."""
    global _last_time
    _last_time = max(_last_time + 1, time.time_ns() // 1_000_000)
    return str(_last_time - int(age * 1000))

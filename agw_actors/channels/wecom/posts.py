"""Pushing posts, their buttons and files to a chat."""

import logging
from base64 import b64encode
from hashlib import md5
from typing import Any

from agw_actors.channels.markdown_posts import as_markdown
from agw_actors.channels.protocol import SendError
from agw_actors.channels.wecom.link import Link
from agw_actors.domain.messages import Post, storable
from agw_actors.domain.stream import File

log = logging.getLogger(__name__)

_CHUNK_BYTES = 512 * 1024
_LARGEST_IMAGE = 10_000_000
_LARGEST_FILE = 20 * 2**20
_MOST_BUTTONS = 6
_LONGEST_TITLE = 26
_STYLES = {"primary": 1, "default": 2, "danger": 3}


class Posts:
    def __init__(self, link: Link) -> None:
        self._link = link

    async def send(self, post: Post) -> str:
        await self._push(post, "markdown", {"content": as_markdown(post)})
        if post.buttons:
            await self._offer_buttons(post)
        return post.key  # WeCom gives a message no id.

    async def send_file(self, post: Post, file: File) -> str:
        if len(file.data) > _LARGEST_FILE:
            raise SendError(f"{file.name} is larger than WeCom's limit of 20 MB")
        is_image = file.media_type in ("image/png", "image/jpeg") and len(file.data) <= _LARGEST_IMAGE
        kind = "image" if is_image else "file"
        await self._push(post, kind, {"media_id": await self._upload(kind, file)})
        return post.key

    async def answer_click(self, request_id: str, card_id: str, person_id: str, toast: str) -> None:
        """Puts the toast in place of the buttons, for that person alone."""
        card = {
            "card_type": "text_notice",
            "sub_title_text": toast,
            "card_action": {"type": 1, "url": "https://work.weixin.qq.com"},  # This kind must lead somewhere.
            "task_id": card_id,
        }
        update = {"response_type": "update_template_card", "userids": [person_id], "template_card": card}
        await self._link.call("aibot_respond_update_msg", update, request_id)

    async def _offer_buttons(self, post: Post) -> None:
        """A card holds too little for the text, so it follows it."""
        card = {
            "card_type": "button_interaction",
            "main_title": {
                "title": storable(" ".join(post.text[:200].replace("*", "").split()))[:_LONGEST_TITLE]
            },
            "button_list": [
                {"text": button.label, "key": button.action, "style": _STYLES[button.style]}
                for button in post.buttons[:_MOST_BUTTONS]
            ],
            "task_id": post.key,
        }
        try:
            await self._push(post, "template_card", card)
        except SendError as error:  # Trying again would repeat the text, which names the commands anyway.
            log.warning("A post went without its buttons. %s", error)

    async def _push(self, post: Post, kind: str, content: dict[str, Any]) -> None:
        place = {"chatid": post.chat.chat_id, "chat_type": 2 if post.chat.is_group else 1}
        await self._link.call("aibot_send_msg", {**place, "msgtype": kind, kind: content})

    async def _upload(self, kind: str, file: File) -> str:
        starts = range(0, len(file.data), _CHUNK_BYTES)
        about = {
            "type": kind,
            "filename": file.name,
            "total_size": len(file.data),
            "total_chunks": len(starts),
        }
        digest = md5(file.data, usedforsecurity=False).hexdigest()
        begun = await self._link.call("aibot_upload_media_init", about | {"md5": digest})
        upload = {"upload_id": begun["upload_id"]}
        for index, start in enumerate(starts):
            chunk = b64encode(file.data[start : start + _CHUNK_BYTES]).decode()
            await self._link.call(
                "aibot_upload_media_chunk", upload | {"chunk_index": index, "base64_data": chunk}
            )
        return str((await self._link.call("aibot_upload_media_finish", upload))["media_id"])

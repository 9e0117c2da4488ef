"""Images and files, fetched from people's messages and sent as the bot's."""

import json
import logging
import mimetypes

from agw_actors.channels.feishu.api import Api, Outgoing
from agw_actors.channels.feishu.errors import CallRefused
from agw_actors.channels.feishu.posts import Posts
from agw_actors.channels.protocol import SendError
from agw_actors.domain.attachments import LARGEST_FILE
from agw_actors.domain.messages import Post, RemoteFile
from agw_actors.domain.stream import File

log = logging.getLogger(__name__)

_LARGEST_IMAGE = 10_000_000
_IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp", "image/tiff")


class Files:
    def __init__(self, api: Api, posts: Posts) -> None:
        self._api = api
        self._posts = posts

    async def download(self, remote: RemoteFile) -> File:
        resource_type = "image" if remote.kind == "image" else "file"
        media_type, data = await self._api.download(remote.message_id, remote.key, resource_type)
        file = _named(remote, media_type, data)
        _check_size(file)
        return file

    async def send(self, post: Post, file: File) -> str:
        if not file.data:
            raise SendError(f"{file.name} is empty, and Feishu takes no empty file")
        _check_size(file)
        return await self._posts.place(post, await self._upload(file, post.key))

    async def _upload(self, file: File, uuid: str) -> Outgoing:
        if file.media_type in _IMAGE_TYPES and len(file.data) <= _LARGEST_IMAGE:
            try:
                return Outgoing("image", json.dumps({"image_key": await self._api.upload_image(file)}), uuid)
            except CallRefused as refusal:
                log.warning("Sending a file instead of an image. %s", refusal)
        return Outgoing("file", json.dumps({"file_key": await self._api.upload_file(file)}), uuid)


def _named(remote: RemoteFile, media_type: str, data: bytes) -> File:
    if remote.name:
        return File(remote.name, mimetypes.guess_type(remote.name)[0] or media_type, data)
    if remote.kind == "audio":
        # Feishu records Opus in Ogg, whatever type it serves it as.
        return File("voice.opus", "audio/ogg", data)
    return File(remote.kind + (mimetypes.guess_extension(media_type, strict=False) or ""), media_type, data)


def _check_size(file: File) -> None:
    if len(file.data) > LARGEST_FILE:
        raise SendError(f"{file.name} is larger than the limit of {LARGEST_FILE // 1_000_000} MB")

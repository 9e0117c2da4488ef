"""Uploading images and files, and downloading those of a message."""

import asyncio
import mimetypes

from aiohttp import web

from tests.simulators.feishu.tenant import Refusal, Resource

_FILE_TYPES = ("opus", "mp4", "pdf", "doc", "xls", "ppt", "stream")
_SIGNATURES = {b"\xff\xd8\xff": "image/jpeg", b"GIF8": "image/gif", b"RIFF": "image/webp"}


class Resources:
    def __init__(self, tenant):
        self._tenant = tenant

    def upload_image(self, app, request, body, size):
        if body.get("image_type") != "message":
            raise Refusal(234001, "Invalid request param")
        image = Resource("image", None, _bytes(body.get("image"), self._tenant.rules.image_bytes))
        self._tenant.uploads[app, image.key] = image
        return {"data": {"image_key": image.key}}

    def upload_file(self, app, request, body, size):
        if body.get("file_type") not in _FILE_TYPES or not body.get("file_name"):
            raise Refusal(234001, "Invalid request param")
        file = Resource("file", body["file_name"], _bytes(body.get("file"), self._tenant.rules.file_bytes))
        self._tenant.uploads[app, file.key] = file
        return {"data": {"file_key": file.key}}

    async def download(self, app, request, body, size):
        await asyncio.sleep(self._tenant.rules.download_seconds)
        message = self._tenant.messages.get(request.match_info["message_id"])
        if message is None or message.recalled:
            raise Refusal(231003, "The message is not found, maybe not exist or deleted")
        if message.kind in ("merge_forward", "interactive"):
            raise Refusal(234043, "Unsupported message type")
        resource = message.resource
        if resource is None or resource.key != request.match_info["key"]:
            raise Refusal(234003, "File not in message")
        if request.query.get("type") != resource.type:
            raise Refusal(234001, "Invalid request param")
        if len(resource.data) > self._tenant.rules.download_bytes:
            raise Refusal(234037, "Downloaded file size exceeds limit")
        return web.Response(body=resource.data, content_type=_media_type(resource))

    def download_upload(self, app, request, body, size):
        """The endpoint that looks right for a person's attachment, and is not."""
        resource = self._tenant.uploads.get((app, request.match_info["key"]))
        if resource is None:
            raise Refusal(234008, "The app is not the resource sender")
        return web.Response(body=resource.data, content_type=_media_type(resource))


def _bytes(part, limit):
    if not isinstance(part, bytes):
        raise Refusal(234001, "Invalid request param")
    if not part:
        raise Refusal(234010, "File's size can't be 0")
    if len(part) > limit:
        raise Refusal(234006, "The file size exceed the max value")
    return part


def _media_type(resource):
    if resource.type == "image":
        return next((t for start, t in _SIGNATURES.items() if resource.data.startswith(start)), "image/png")
    return mimetypes.guess_type(resource.name or "")[0] or "application/octet-stream"

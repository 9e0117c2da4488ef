"""Naming what a platform gives as bare bytes."""

import mimetypes

from agw_actors.domain.stream import File

_IMAGE_STARTS = {b"\x89PNG": "image.png", b"GIF8": "image.gif", b"RIFF": "image.webp"}


def named_file(name: str, data: bytes) -> File:
    return File(name, mimetypes.guess_type(name)[0] or "application/octet-stream", data)


def image_file(data: bytes) -> File:
    return named_file(_IMAGE_STARTS.get(data[:4], "image.jpg"), data)

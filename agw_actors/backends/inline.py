"""Files as a model's own API takes them: images as data, and text as part of the message."""

from base64 import b64encode
from collections.abc import Iterable
from typing import Any

from agw_actors.domain.stream import File

# Not "image/*": a model refuses other formats, and again on each later turn whose history holds one.
IMAGES = ("image/png", "image/jpeg", "image/gif", "image/webp")
TAKES = (*IMAGES, "text/*", "application/json")


def images(files: Iterable[File]) -> list[File]:
    return [file for file in files if file.media_type in IMAGES]


def base64_of(file: File) -> str:
    return b64encode(file.data).decode()


def data_url(file: File) -> str:
    return f"data:{file.media_type};base64,{base64_of(file)}"


def image_part(file: File) -> dict[str, Any]:
    """As OpenAI's API takes it."""
    return {"type": "image_url", "image_url": {"url": data_url(file)}}


def with_text_files(text: str, files: Iterable[File]) -> str:
    return "\n\n".join([text, *(_quoted(file) for file in files if file.media_type not in IMAGES)])


def _quoted(file: File) -> str:
    if b"\0" in file.data:
        return f"[The file {file.name} is not UTF-8 text, and is left out]"
    return f"[File: {file.name}]\n{file.data.decode('utf-8-sig', errors='replace')}\n[End of {file.name}]"

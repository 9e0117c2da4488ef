"""What messages and tool calls carry, in the protocol's terms and in AGW's."""

import mimetypes
from base64 import b64decode
from difflib import unified_diff
from pathlib import PurePosixPath

from acp import schema

from agw_actors.backends import inline
from agw_actors.domain.prompts import FOR_YOU, Prompt
from agw_actors.domain.stream import File

Block = (
    schema.TextContentBlock
    | schema.ImageContentBlock
    | schema.AudioContentBlock
    | schema.ResourceContentBlock
    | schema.EmbeddedResourceContentBlock
)
_COMMAND_MARKS = ("/", "!")


def prompt_blocks(prompt: Prompt, *, takes_images: bool) -> list[Block]:
    text = inline.with_text_files(prompt.text_with_briefing, prompt.files).lstrip()
    if text.startswith(_COMMAND_MARKS):
        text = f"{FOR_YOU}\n{text}"
    images: list[Block] = []
    for image in inline.images(prompt.files):
        if takes_images:
            data = inline.base64_of(image)
            images.append(schema.ImageContentBlock(type="image", data=data, mime_type=image.media_type))
        else:
            text += f"\n\n[The image {image.name} is left out, since you take no images]"
    return [schema.TextContentBlock(type="text", text=text), *images]


def text_of(block: Block) -> str:
    match block:
        case schema.TextContentBlock(text=text):
            return text
        case schema.EmbeddedResourceContentBlock(resource=schema.TextResourceContents(text=text)):
            return text
        case schema.ResourceContentBlock(name=name, uri=uri):
            return f"[{name}]({uri})"
    return ""


def file_of(block: Block) -> File | None:
    match block:
        case schema.ImageContentBlock() | schema.AudioContentBlock():
            name = block.type + (mimetypes.guess_extension(block.mime_type) or "")
            return _decoded(name, block.mime_type, block.data)
        case schema.EmbeddedResourceContentBlock(resource=schema.BlobResourceContents() as resource):
            return _decoded(PurePosixPath(resource.uri).name or "file", resource.mime_type, resource.blob)
    return None


def _decoded(name: str, media_type: str | None, data: str) -> File | None:
    try:
        return File(name, media_type or "application/octet-stream", b64decode(data))
    except ValueError:
        return None


def subject_of(call: schema.ToolCallUpdate) -> str:
    """The command, the files, or whatever else says best what a tool call is about."""
    command = call.raw_input.get("command") if isinstance(call.raw_input, dict) else None
    paths = ", ".join(location.path for location in call.locations or ())
    return str(command or paths or call.title or "")


def details_of(call: schema.ToolCallUpdate) -> str:
    """What a person needs to see besides, before allowing it: the diff, or else unfamiliar arguments."""
    edits = [part for part in call.content or () if isinstance(part, schema.FileEditToolCallContent)]
    if edits:
        return "\n".join(map(_diff, edits))
    return (
        str(call.raw_input)
        if call.raw_input and subject_of(call) == call.title and call.kind != "execute"
        else ""
    )


def _diff(edit: schema.FileEditToolCallContent) -> str:
    old, new = (edit.old_text or "").splitlines(), edit.new_text.splitlines()
    return "\n".join(unified_diff(old, new, edit.path, edit.path, lineterm=""))

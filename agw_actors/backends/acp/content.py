"""What messages and tool calls carry, in the protocol's terms and in AGW's."""

import mimetypes
import shlex
from base64 import b64decode
from difflib import unified_diff
from pathlib import PurePosixPath

from acp import schema

from agw_actors.backends import inline
from agw_actors.backends.opencode.permissions import operations_of as opencode_operations
from agw_actors.domain.prompts import FOR_YOU, Prompt
from agw_actors.domain.stream import File, Operation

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


def operations_of(call: schema.ToolCallUpdate) -> tuple[Operation, ...]:
    """None for a call that tells too little. An MCP tool's `command` argument is no local command."""
    given = call.raw_input if isinstance(call.raw_input, dict) else {}
    edits = [part for part in call.content or () if isinstance(part, schema.FileEditToolCallContent)]
    paths = [location.path for location in call.locations or ()]
    match call.kind, given:
        case "execute", {"command": str() | [*_] as command}:
            line = command if isinstance(command, str) else shlex.join(map(str, command))
            folder = given.get("cwd") or given.get("workdir")
            return (Operation("command", line, folder=str(folder) if folder else None),)
        case "edit", {"diff": str(), "filepath": str()}:
            return opencode_operations("edit", (), given)
        case "edit", _:
            written = {edit.path: edit.new_text or None for edit in edits}
            return tuple(
                Operation("write", path, written.get(path)) for path in dict.fromkeys([*written, *paths])
            )
        case "read" | "search", _:
            return tuple(Operation("read", path) for path in paths)
        case "fetch", {"url": str(url)}:
            return (Operation("fetch", url),)
        case "other", _ if call.title and {"directories", "parentDir"} & given.keys():
            return opencode_operations(call.title, (), given)
    return ()


def _diff(edit: schema.FileEditToolCallContent) -> str:
    old, new = (edit.old_text or "").splitlines(), edit.new_text.splitlines()
    return "\n".join(unified_diff(old, new, edit.path, edit.path, lineterm=""))

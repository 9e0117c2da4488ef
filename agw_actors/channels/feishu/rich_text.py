"""Reads Feishu's rich text, which it calls a post, as Markdown."""

import re
from collections.abc import Callable
from typing import Any

_STYLES = {"bold": "**", "italic": "*", "lineThrough": "~~"}
_MENTION_TAG = re.compile(r'<at user_id="([^"]*)">([^<]*)</at>')

Node = dict[str, Any]
WriteMention = Callable[[str, str], str]  # From a placeholder or open id, and the name shown beside it.


def read_rich_text(content: Node, mention: WriteMention) -> tuple[str, list[Node]]:
    """Returns the Markdown, and the nodes of the images and files that came with it."""
    body = _without_locale(content)
    rows: list[list[Node]] = body.get("content") or body.get("content_v2") or []
    paragraphs = [body.get("title") or "", *("".join(_render(node, mention) for node in row) for row in rows)]
    text = "\n\n".join(paragraph.strip("\n") for paragraph in paragraphs if paragraph.strip())
    embedded = [node for row in rows for node in row if node.get("tag") in ("img", "media")]
    return text, embedded + (body.get("files") or content.get("files") or [])


def _without_locale(content: Node) -> Node:
    if "content" in content or "content_v2" in content:
        return content
    return next((body for body in content.values() if isinstance(body, dict)), content)


def _render(node: Node, mention: WriteMention) -> str:
    text: str = node.get("text") or ""
    match node.get("tag"):
        case "at":
            return mention(node.get("user_id") or "", node.get("user_name") or "")
        case "a" if node.get("href"):
            return f"[{text or node['href']}]({node['href']})"
        case "img":
            return f"![image]({node.get('image_key', '')})"
        case "emotion":
            return f":{node.get('emoji_type', '')}:"
        case "code_block":
            return _fenced(text, node.get("language") or "")
        case "hr":
            return "\n---\n"
        case "md":
            return _MENTION_TAG.sub(lambda tag: mention(tag[1], tag[2]), text)
        case _:
            return _styled(text, node.get("style") or [])


def _fenced(code: str, language: str) -> str:
    fence = max(re.findall("`{2,}", code), key=len, default="``") + "`"
    return "\n".join(["", fence + language.lower(), code.removesuffix("\n"), fence, ""])


def _styled(text: str, styles: list[str]) -> str:
    # Markdown's marks must touch the words, so spaces stay outside them.
    marks, words = "".join(_STYLES.get(style, "") for style in styles), text.strip()
    return text.replace(words, marks + words + marks[::-1], 1) if words else text

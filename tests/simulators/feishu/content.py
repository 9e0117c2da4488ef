"""Which texts and cards Feishu takes, and what a member then reads."""

import json
import re

from markdown_it import MarkdownIt

from tests.simulators.feishu.tenant import Content, Refusal

CARD_BYTES = 30_000
TEXT_BYTES = 150_000

_TAGS = ("markdown", "div", "collapsible_panel", "column_set", "column", "button")
_MARKDOWN = MarkdownIt().enable("table").disable("html_block")
_CARD_MENTION = re.compile(r"""<at\s+(?:ids?|email)\s*=\s*["']?([^\s"'>]*)""", re.IGNORECASE)
_TEXT_MENTION = re.compile(r"""<at\s+user_id\s*=\s*["']?([^\s"'>]*)|@_(all)""", re.IGNORECASE)


def json_object(string):
    try:
        parsed = json.loads(string)
    except (TypeError, ValueError):
        parsed = None
    if not isinstance(parsed, dict):
        raise Refusal(230001, "content is not a string in JSON format")
    return parsed


def read_text(content):
    text = content.get("text")
    if not text or not isinstance(text, str):
        raise Refusal(230001, "the text is empty")
    return Content([_visible(text)], mentions={tag or bare for tag, bare in _TEXT_MENTION.findall(text)})


def read_card(card):
    elements = card.get("body", {}).get("elements")
    if card.get("schema") != "2.0" or not isinstance(elements, list):
        raise card_refusal(200621, "parse card json err")
    if card.get("config", {}).get("update_multi") is False:
        raise card_refusal(300302, "update_multi is false")
    nested = list(_nested(elements))
    if len(nested) > 200:
        raise Refusal(300305, "too many elements")
    if any(not 1 <= len(element.get("element_id", "-")) <= 20 for element in nested):
        raise card_refusal(300301, "invalid element_id")
    if any(element["tag"] not in _TAGS for element in nested):
        raise card_refusal(200621, "unsupported tag")
    content = read_markdown("\n\n".join(item["content"] for item in nested if item["tag"] == "markdown"))
    content.title = card.get("header", {}).get("title", {}).get("content")
    content.fold = _visible("\n".join(_plain(item["text"]) for item in nested if item["tag"] == "div"))
    buttons = (item for item in nested if item["tag"] == "button")
    content.buttons = {_plain(button["text"]): button["behaviors"][0]["value"] for button in buttons}
    return content


def _nested(elements):
    for element in elements:
        yield element
        yield from _nested(element.get("elements", []) + element.get("columns", []))


def _plain(text):
    if text["tag"] != "plain_text" or not text["content"]:
        raise card_refusal(200621, "invalid text")
    return text["content"]


def read_markdown(markdown):
    blocks = _MARKDOWN.parse(markdown)
    spans = [span for block in blocks for span in block.children or ()]
    if sum(block.type == "table_open" for block in blocks) > 3:
        raise card_refusal(11310, "card table number over limit")
    if any(span.type == "image" and not span.attrs["src"].startswith("img_") for span in spans):
        raise card_refusal(200570, "card contains invalid image keys")
    tags = "".join(span.content for span in spans if span.type == "html_inline")
    mentions = set(_CARD_MENTION.findall(tags))
    if any(who != "all" and not who.startswith("ou_") for who in mentions):
        raise card_refusal(100290, "there is an invalid user resource (at/person) in your card")
    return Content([_visible(markdown.replace("&#60;", "<"))], mentions=mentions)


def card_refusal(code, reason):
    return Refusal(230099, f"Failed to create card content, ext=ErrCode: {code}; ErrMsg: {reason}")


def _visible(text):
    return text.replace("\N{ZERO WIDTH SPACE}", "")

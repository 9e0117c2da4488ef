"""CardKit: cards that are created first, sent once and then written to."""

import json
import time

from tests.simulators.feishu.content import CARD_BYTES, json_object, read_card, read_markdown
from tests.simulators.feishu.tenant import Card, Refusal, new_id


class Cards:
    def __init__(self, tenant):
        self._tenant = tenant

    def create(self, app, request, body, size):
        _check_size(size)
        source = _source(body)
        streaming = source.get("config", {}).get("streaming_mode", False)
        card_id = new_id("card")
        self._tenant.cards[card_id] = Card(
            app, read_card(source), _element_ids(source), streaming, _frame_bytes(source)
        )
        return {"data": {"card_id": card_id}}

    def write_text(self, app, request, body, size):
        card, rules = self._open(app, request, body, size), self._tenant.rules
        if request.match_info["element_id"] not in card.element_ids:
            raise Refusal(300313, "no such element")
        if not body.get("content"):
            raise Refusal(99992402, "field validation failed: content is empty")
        _check_size(size + card.frame_bytes)
        if not card.streaming or card.timeout_reported:
            raise Refusal(300309, "streaming mode is closed")
        if time.monotonic() - card.streaming_since < rules.stream_life:
            _show(card, read_markdown(body["content"]))
        elif not rules.silent_stream_timeout:
            card.timeout_reported = True
            raise Refusal(200850, "card streaming timeout")
        return _done(card, body)

    def change_settings(self, app, request, body, size):
        card = self._open(app, request, body, size)
        card.streaming = json_object(body.get("settings"))["config"].get("streaming_mode", card.streaming)
        if card.streaming:
            card.streaming_since, card.timeout_reported = time.monotonic(), False
        return _done(card, body)

    def replace(self, app, request, body, size):
        """Leaves the streaming mode alone: only the settings call is known to change it."""
        card = self._open(app, request, body, size)
        source = _source(body.get("card", {}))
        content = read_card(source)
        _show(card, content)
        card.content.title, card.content.fold, card.content.buttons = (
            content.title,
            content.fold,
            content.buttons,
        )
        card.element_ids, card.frame_bytes = _element_ids(source), _frame_bytes(source)
        return _done(card, body)

    def _open(self, app, request, body, size):
        card_id, rules = request.match_info["card_id"], self._tenant.rules
        card, sequence = self._tenant.cards.get(card_id), body.get("sequence")
        if card is None or card.app is not app:
            raise Refusal(200740, "the card does not exist")
        if time.monotonic() - card.created_at > rules.card_life:
            raise Refusal(200750, "the card has expired")
        if not isinstance(sequence, int) or not 1 <= sequence < 2**31:
            raise Refusal(10002, "sequence is not a positive int32")
        if not self._tenant.admits(card_id, rules.writes_per_card):
            raise Refusal(230020, "This operation triggers the frequency limit")
        if card.clicks:
            raise Refusal(200810, "the card is in an ongoing interaction")
        if sequence <= card.sequence:
            raise Refusal(300317, "sequence number compare failed")
        if body.get("uuid") in card.uuids:
            raise Refusal(200770, "uuid conflict")
        _check_size(size)
        return card


def _check_size(size):
    if size > CARD_BYTES:
        raise Refusal(200860, "card over max size")


def _source(body):
    if body.get("type") != "card_json":
        raise Refusal(10002, "type must be card_json")
    return json_object(body.get("data"))


def _element_ids(source):
    return {element["element_id"] for element in source["body"]["elements"] if "element_id" in element}


def _frame_bytes(source):
    others = [element for element in source["body"]["elements"] if element["tag"] != "markdown"]
    return len(json.dumps(others, ensure_ascii=False).encode())


def _show(card, content):
    card.content.mentions |= content.mentions
    if content.texts[-1] != card.content.texts[-1]:
        card.content.texts += content.texts


def _done(card, body):
    card.sequence = body["sequence"]
    if "uuid" in body:
        card.uuids.add(body["uuid"])
    return {"data": {}}

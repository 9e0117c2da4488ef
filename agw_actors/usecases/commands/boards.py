"""Commands that show a board, change a card, or decide on a plan."""

import re

from agw_actors.domain import texts
from agw_actors.domain.board import Card
from agw_actors.domain.board_text import card_text, numbers_of
from agw_actors.domain.plans import read_plan
from agw_actors.usecases import board_edits, plans
from agw_actors.usecases.board_views import board_as_text
from agw_actors.usecases.commands.call import Call

_CARD = re.compile(
    r"(?P<add>add\b|添加|新建)(?P<plan>.+)"
    r"|[#＃]?(?P<number>\d{1,6})\s*(?:(?P<cancel>cancel|取消)|(?P<retry>retry|redo|重试|重做)"
    r"|(?:reassign|改派|转给)\s*(?:to\s|给)?(?P<agent>.+)|(?:edit|修改|编辑)(?P<brief>.+))?",
    re.IGNORECASE | re.DOTALL,
)


def board(call: Call) -> None:
    call.say(board_as_text(call.tx, call.task().id))


def card(call: Call) -> None:
    tx, request = call.tx, call.request
    cards = tx.store.cards.board(call.task().id)
    if (asked := _CARD.fullmatch(call.argument)) is None:
        raise call.usage()
    number = int(asked["number"] or 0)
    if asked["add"]:
        if not (wanted := read_plan(asked["plan"].strip(), tx.store.roster, "", cards, strict=False)):
            raise texts.USAGE.refusal(usage=texts.ADD_CARD_USAGE(call.language))
        _report(call, texts.CARDS_QUEUED, board_edits.add_cards(tx, request, wanted))
    elif asked["cancel"]:
        _report(call, texts.CARDS_CANCELLED, board_edits.cancel_card(tx, request, number))
    elif asked["retry"]:
        _report(call, texts.CARDS_QUEUED, board_edits.retry_card(tx, request, number))
    elif asked["agent"] or asked["brief"]:
        changed = board_edits.edit_card(tx, request, number, agent=asked["agent"], brief=asked["brief"])
        _report(call, texts.CARDS_QUEUED, changed)
    else:
        call.say(card_text(call.language, board_edits.card_numbered(cards, number)))


def start(call: Call) -> None:
    call.task()
    if call.argument:  # "/startplan but without the tests" must not start it all.
        raise call.usage()
    plans.start_plan(call.tx, call.request)


def revise(call: Call) -> None:
    call.task()
    plans.revise_plan(call.tx, call.request, call.wish(call.argument))


def _report(call: Call, phrase: texts.Phrase, cards: list[Card]) -> None:
    call.reply(phrase, cards=numbers_of(cards))

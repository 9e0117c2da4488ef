"""A board as people read it in a chat."""

from agw_actors.domain import texts
from agw_actors.domain.board import Board, Card, NewCard
from agw_actors.domain.board_prompts import headline
from agw_actors.domain.language import Language
from agw_actors.domain.tasks import Plan, TaskStatus

_MOST_LINES = 40  # That fits one message on every platform.


def board_text(language: Language, name: str, status: TaskStatus, board: Board) -> str:
    wanted = [card for card in board if card.state != "cancelled"]
    completed = sum(card.state == "completed" for card in wanted)
    state = texts.TASK_STATES[status](language)
    title = texts.BOARD_TITLE(language, name=name, status=state, completed=completed, cards=len(wanted))
    # On a long board, what is over gives way to what is not.
    shown = sorted(
        board,
        key=lambda card: (
            card.state in ("completed", "cancelled") and not card.outdated,
            card.state == "pending",
        ),
    )
    lines = [_line(language, card) for card in sorted(shown[:_MOST_LINES], key=lambda card: card.number)]
    if len(board) > _MOST_LINES:
        lines.append(texts.MORE_CARDS(language, count=len(board) - _MOST_LINES))
    return "\n".join([title, "", *(lines or [texts.NO_CARDS(language)])])


def card_text(language: Language, card: Card) -> str:
    return "\n\n".join(
        filter(None, (_heading(language, card), card.brief, card.result and f"---\n\n{card.result}"))
    )


def plan_text(language: Language, plan: Plan) -> str:
    lines = [
        "- " + " · ".join([f"**#{number} {card.agent}**", *_ties(language, card), _gist(card)])
        for number, card in enumerate(plan.cards[:_MOST_LINES], plan.first_number)
    ]
    if len(plan.cards) > _MOST_LINES:
        lines.append(texts.MORE_CARDS(language, count=len(plan.cards) - _MOST_LINES))
    return texts.PLAN_HELD(language, cards="\n".join(lines))


def numbers_of(cards: Board) -> str:
    return ", ".join(f"#{card.number}" for card in cards)


def _line(language: Language, card: Card) -> str:
    return f"- {_heading(language, card)} · {_gist(card)}"


def _gist(card: Card | NewCard) -> str:
    # A brief cut short could leave its Markdown open, and spoil the lines after it.
    brief = card.brief.translate({ord(mark): None for mark in "*`"}).removeprefix(f"@{card.agent}")
    return headline(brief.lstrip(":：,， "))


def _heading(language: Language, card: Card) -> str:
    label = texts.CARD_STATES[card.state](language)
    notes = [texts.OUTDATED(language)] * card.outdated + _ties(language, card)
    return " · ".join([f"{label} **#{card.number} {card.agent}**", *notes])


def _ties(language: Language, card: Card | NewCard) -> list[str]:
    notes = []
    if card.depends_on:
        notes.append(texts.AFTER(language, cards=", ".join(f"#{number}" for number in card.depends_on[:10])))
    if card.replaces:
        notes.append(texts.REPLACES(language, card=f"#{card.replaces}"))
    return notes

"""Opening, changing, retrying and cancelling cards. Each either refuses, or does all of it."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from agw_actors.domain import board as rules
from agw_actors.domain import texts
from agw_actors.domain.access import Asker
from agw_actors.domain.board import Board, Card, NewCard
from agw_actors.domain.errors import Conflict, NotFound
from agw_actors.domain.messages import storable
from agw_actors.usecases import jobs, mailboxes
from agw_actors.usecases.cards import save_cards, wake_board
from agw_actors.usecases.question_states import close_set_aside
from agw_actors.usecases.requests import Request
from agw_actors.usecases.transaction import Transaction


def open_cards(
    tx: Transaction, request: Request, wanted: Sequence[NewCard], cause_id: int, own_revisions: int = 0
) -> list[Card]:
    board = tx.store.cards.board(request.room.id)
    after = board_with(tx, request, wanted, cause_id, own_revisions)
    _save_changes(tx, board, after)
    return after[len(board) :]


def board_with(
    tx: Transaction, request: Request, wanted: Sequence[NewCard], cause_id: int, own_revisions: int = 0
) -> list[Card]:
    """As it would be with those cards opened."""
    board = tx.store.cards.board(request.room.id)
    if len(board) + len(wanted) > tx.limits.cards:
        raise texts.TOO_MANY_CARDS.refusal(Conflict, limit=tx.limits.cards)
    added = [
        Card(
            id=tx.store.cards.next_id(),
            room_id=request.room.id,
            number=number,
            agent=_known_agent(tx, new.agent),
            brief=_checked_brief(new.brief),
            asker=_asker_for(tx, request, board[new.replaces - 1] if new.replaces else None, cause_id),
            cause_id=cause_id,
            created_at=tx.now,
            depends_on=_current(board, new.depends_on, len(board) + len(wanted)),
            replaces=new.replaces and rules.current_versions(board, new.replaces)[-1],
            own_revisions=own_revisions,
        )
        for number, new in enumerate(wanted, len(board) + 1)
    ]
    for card in added:
        if card.replaces and board[card.replaces - 1].state in rules.UNFINISHED:
            _check_rights(tx, request, board[card.replaces - 1])
    after = rules.with_cards(board, added)
    _check_runnable(after, after[len(board) :])
    return after


def add_cards(tx: Transaction, request: Request, wanted: Sequence[NewCard]) -> list[Card]:
    added = open_cards(tx, request, wanted, request.id)
    jobs.drive(tx, request, added[0].number, takes_over=False)
    return added


def edit_card(
    tx: Transaction,
    request: Request,
    number: int,
    *,
    agent: str | None = None,
    brief: str | None = None,
    depends_on: Sequence[int] | None = None,
) -> list[Card]:
    """One that has not started changes in place, and runs. Any other gets a new version."""
    board = tx.store.cards.board(request.room.id)
    card = _changeable(tx, request, board, number)
    agent, brief = card.agent if agent is None else agent, card.brief if brief is None else brief
    if card.state not in rules.UNSTARTED:
        return add_cards(tx, request, [NewCard(agent, brief, tuple(depends_on or ()), number)])
    waits_for = card.depends_on if depends_on is None else _current(board, depends_on, len(board))
    card = replace(card, agent=_known_agent(tx, agent), brief=_checked_brief(brief), depends_on=waits_for)
    return _run_again(tx, request, board, card)


def retry_card(tx: Transaction, request: Request, number: int) -> list[Card]:
    """One that is completed is redone on a new card."""
    board = tx.store.cards.board(request.room.id)
    card = _changeable(tx, request, board, number)
    if card.state == "completed":
        return edit_card(tx, request, number)
    return _run_again(tx, request, board, _able_to(card, "retry"))


def cancel_card(tx: Transaction, request: Request, number: int) -> list[Card]:
    board = tx.store.cards.board(request.room.id)
    return cancel_cards(tx, request.room.id, [_able_to(_changeable(tx, request, board, number), "cancel")])


def cancel_cards(tx: Transaction, room_id: str, cards: Iterable[Card]) -> list[Card]:
    """Returns them with their dependants, which go with them."""
    board = tx.store.cards.board(room_id)
    numbers = {card.number for card in cards}
    numbers |= {card.number for card in rules.dependants(board, numbers)}
    cancelled = [rules.moved(board[number - 1], "cancel") for number in sorted(numbers)]
    if cancelled:
        _save(tx, room_id, cancelled)
        tx.store.tasks.change(tx.store.tasks[room_id], review="due")
    return cancelled


def card_numbered(board: Board, number: int) -> Card:
    if not 0 < number <= len(board):
        raise texts.UNKNOWN_CARD.refusal(NotFound, number=number)
    return board[number - 1]


def _asker_for(tx: Transaction, request: Request, replaced: Card | None, cause_id: int) -> Asker:
    """When an agent issues a member's card again, it stays the member's."""
    if replaced and cause_id != request.id and tx.standing(replaced.asker) != "owner":
        return replaced.asker
    return request.asker


def _run_again(tx: Transaction, request: Request, board: Board, card: Card) -> list[Card]:
    if rules.can(card, "retry"):
        card = rules.moved(card, "retry", result=None)
    card = rules.following_replacements(board, card)
    card = replace(card, asker=request.asker, parked=False)  # Whoever changes a card answers for it.
    after = [*board[: card.number - 1], card, *board[card.number :]]
    _check_runnable(after, [card])
    _save_changes(tx, board, after)
    jobs.drive(tx, request, card.number, takes_over=False)
    return [tx.store.cards.card(card.room_id, card.number)]


def _check_runnable(after: Board, changed: Board) -> None:
    for card in changed:
        if gone := [other for other in card.depends_on if after[other - 1].state == "cancelled"]:
            raise texts.WAITS_FOR_CANCELLED.refusal(Conflict, number=card.number, other=gone[0])
    if cycle := rules.find_cycle(after):
        raise texts.CYCLE.refusal(Conflict, cards=", ".join(f"#{n} {after[n - 1].agent}" for n in cycle))


def _save_changes(tx: Transaction, before: Board, after: Board) -> None:
    different = [card for card in after if card.number > len(before) or card != before[card.number - 1]]
    _save(tx, after[0].room_id, different)


def _save(tx: Transaction, room_id: str, cards: list[Card]) -> None:
    save_cards(tx, room_id, cards)
    board = tx.store.cards.board(room_id)
    # A turn whose card has gone is stopped. If its agent has other cards, the scheduler gives it another.
    turns = [(turn, board[turn.card - 1]) for turn in tx.store.turns.open_in(room_id) if turn.card]
    mailboxes.cancel_turns(
        tx, [turn for turn, card in turns if card.state == "cancelled" or card.agent != turn.agent]
    )
    changed = {card.number for card in cards}
    close_set_aside(tx, lambda question: question.room_id == room_id and question.card in changed)
    wake_board(tx, room_id)


def _changeable(tx: Transaction, request: Request, board: Board, number: int) -> Card:
    card = card_numbered(board, number)
    if (successor := rules.current_versions(board, number)[-1]) != number:
        raise texts.CARD_REPLACED.refusal(Conflict, number=number, other=successor)
    _check_rights(tx, request, card)
    return card


def _check_rights(tx: Transaction, request: Request, card: Card) -> None:
    if not tx.may_act_for(request.asker, card.asker):
        raise texts.NOT_YOUR_CARD.refusal(Conflict)


def _able_to(card: Card, move: rules.Move) -> Card:
    if not rules.can(card, move):
        raise texts.CARD_IS.refusal(Conflict, number=card.number, state=card.state)
    return card


def _current(board: Board, numbers: Iterable[int], last: int) -> tuple[int, ...]:
    if unknown := [number for number in numbers if not 0 < number <= last]:
        raise texts.UNKNOWN_CARD.refusal(number=unknown[0])
    return tuple(
        sorted({version for number in set(numbers) for version in rules.current_versions(board, number)})
    )


def _known_agent(tx: Transaction, typed: str) -> str:
    if (agent := tx.store.roster.find(typed)) is None:
        raise texts.UNKNOWN_AGENT.refusal(typed=typed[:40], agents=", ".join(tx.store.roster.agents))
    return agent.name


def _checked_brief(brief: str) -> str:
    if not brief.strip():
        raise texts.EMPTY_BRIEF.refusal()
    return storable(brief.strip())

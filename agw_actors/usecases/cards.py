"""Moving cards, and keeping them in step with the turns that run them."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from agw_actors.domain.board import Card, Move, due_moves, following_replacements, moved, next_cards
from agw_actors.domain.events import BOARD, BoardDue
from agw_actors.domain.turns import Turn
from agw_actors.usecases.board_views import announce_board
from agw_actors.usecases.transaction import Transaction


def save_cards(tx: Transaction, room_id: str, cards: Iterable[Card]) -> None:
    """Those that wait for them are released or held in the same step."""
    for card in cards:
        tx.store.cards.add(card)
    board = tx.store.cards.board(room_id)
    for card in board:
        if card.state in ("pending", "ready") and (moved_on := following_replacements(board, card)) != card:
            tx.store.cards.add(moved_on)
    for card, move in due_moves(tx.store.cards.board(room_id)):
        tx.store.cards.add(moved(card, move))
    tx.defer(announce_board, room_id)


def move_card(tx: Transaction, card: Card, move: Move, **fields: Any) -> None:
    save_cards(tx, card.room_id, [moved(card, move, **fields)])
    if move in ("complete", "fail"):
        tx.store.tasks.change(tx.store.tasks[card.room_id], review="due")


def wake_board(tx: Transaction, room_id: str) -> None:
    if (task := tx.store.tasks.get(room_id)) and task.status == "running":
        tx.emit(BOARD, BoardDue(room_id))


def startable_cards(tx: Transaction, room_id: str) -> dict[str, Card]:
    """By agent."""
    if tx.store.tasks[room_id].status != "running":
        return {}
    stopping = {
        turn.card for turn in tx.store.turns.open_in(room_id) if turn.card and turn.state == "stopping"
    }
    return next_cards(tx.store.cards.board(room_id), stopping)


def running_card(tx: Transaction, turn: Turn) -> Card | None:
    card = tx.store.cards.card(turn.room_id, turn.card) if turn.card else None
    return card if card and card.state == "running" and card.turn_id == turn.id else None


def with_next_card(tx: Transaction, turn: Turn) -> Turn | None:
    """A card's turn holds a place in the mailbox, and runs whichever card is oldest when its time comes."""
    if turn.purpose != "card" or running_card(tx, turn):
        return turn
    card = startable_cards(tx, turn.room_id).get(turn.agent)
    if card is None:
        return None
    return tx.store.turns.add(replace(turn, card=card.number, cause_id=card.cause_id, asker=card.asker))


def note_start(tx: Transaction, turn: Turn) -> None:
    if turn.card and not running_card(tx, turn):
        move_card(tx, tx.store.cards.card(turn.room_id, turn.card), "start", turn_id=turn.id)


def note_end(tx: Transaction, turn: Turn, error: str | None) -> None:
    if error and turn.card:
        card = tx.store.cards.card(turn.room_id, turn.card)
        if running_card(tx, turn) or (card.state == "ready" and card.agent == turn.agent):
            move_card(tx, card, "fail", result=error)
    wake_board(tx, turn.room_id)

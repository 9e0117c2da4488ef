"""What follows from an agent's answer: its card's result, a master's plan, or turns for those it mentions."""

import re

from agw_actors.domain import texts
from agw_actors.domain.board import Card, NewCard
from agw_actors.domain.errors import Refused
from agw_actors.domain.messages import Message
from agw_actors.domain.plans import read_plan, read_revision, says_failed
from agw_actors.domain.turns import Turn
from agw_actors.usecases import jobs, mailboxes
from agw_actors.usecases.board_edits import open_cards
from agw_actors.usecases.cards import move_card, running_card
from agw_actors.usecases.plans import drop_plan, hold_plan
from agw_actors.usecases.requests import Request
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import notify


def follow_up(tx: Transaction, request: Request, turn: Turn, answer: Message | None) -> None:
    """The turn has completed. It has no answer if the agent had nothing to add."""
    if card := running_card(tx, turn):
        _conclude_card(tx, request, card, answer)
    if turn.purpose == "review":
        task = tx.store.tasks[turn.room_id]
        review = "none" if task.review == "under_way" else task.review
        tx.store.tasks.change(task, review=review, plan_error=None, summary_id=answer.id if answer else None)
    if answer is None or request.room.deleted_at:
        return
    if request.room.kind == "task" and (
        turn.purpose == "review" or tx.store.roster.agents[turn.agent].is_master
    ):
        _take_plan(tx, request, turn, answer)
    else:
        _delegate(tx, request, turn, answer)


def _conclude_card(tx: Transaction, request: Request, card: Card, answer: Message | None) -> None:
    text = answer.content if answer else ""
    move_card(
        tx,
        card,
        "fail" if says_failed(text) else "complete",
        result=text,
        files=answer.files if answer else (),
    )
    if answer is None or (brief := read_revision(text, tx.store.roster, card.agent)) is None:
        return
    if card.own_revisions >= tx.limits.own_revisions:
        notify(tx, request, texts.REVISION_LIMIT, agent=card.agent, limit=tx.limits.own_revisions)
        return
    try:
        open_cards(
            tx, request, [NewCard(card.agent, brief, replaces=card.number)], answer.id, card.own_revisions + 1
        )
    except Refused as refusal:
        error = texts.worded(refusal, tx.language(request.room))
        notify(tx, request, texts.REVISION_REFUSED, agent=card.agent, error=error)


def _take_plan(tx: Transaction, request: Request, turn: Turn, answer: Message) -> None:
    answers_person = not turn.is_for_board and not turn.delegators
    board = tx.store.cards.board(turn.room_id)
    task = tx.store.tasks[turn.room_id]
    error = None
    try:
        wanted = read_plan(answer.content, tx.store.roster, turn.agent, board, strict=not answers_person)
        if wanted and (task.confirm or task.plan):
            hold_plan(tx, request, wanted, answer.id)
        elif wanted:
            open_cards(tx, request, wanted, answer.id)
    except Refused as refusal:
        error = str(refusal)
        drop_plan(tx, task.id)  # It was meant to take that one's place.
        notify(tx, request, texts.PLAN_REJECTED, error=texts.worded(refusal, tx.language(request.room)))
    else:
        _point_out_missing_cards(tx, request, turn, answer.content)
        if not wanted:
            return
    if answers_person or task.status in ("idle", "done"):
        task = jobs.drive(tx, request, len(board) + 1)
    task = tx.store.tasks.change(task, plan_error=error, summary_id=None)
    if task.plan:
        return
    task = tx.store.tasks.change(task, round=task.round + 1, review="due")
    if task.round > tx.limits.rounds:
        jobs.pause(tx, request, texts.ROUND_LIMIT, limit=tx.limits.rounds)


def _point_out_missing_cards(tx: Transaction, request: Request, turn: Turn, reply: str) -> None:
    """So that a promise of work that opened no card does not go unnoticed."""
    roster, board = tx.store.roster, tx.store.cards.board(turn.room_id)
    # While the board is empty, even a name without its @ is probably meant as an assignment.
    named = roster.mentioned_in(reply) if board else [a for a in roster.enabled if _holds_word(reply, a.name)]
    at_work = {turn.agent, *(card.agent for card in board if card.state in ("pending", "ready", "running"))}
    if plan := tx.store.tasks[turn.room_id].plan:
        at_work |= {card.agent for card in plan.cards}
    if left_out := [agent.name for agent in named if agent.name not in at_work]:
        notify(tx, request, texts.NO_CARD_FOR, agents=", ".join(left_out))
    for typed, name in roster.finder.near_misses(reply).items():
        notify(tx, request, texts.DID_YOU_MEAN, typed=typed, agent=name)


def _holds_word(text: str, word: str) -> bool:
    return re.search(rf"(?<![A-Za-z]){re.escape(word)}(?![A-Za-z])", text, re.IGNORECASE) is not None


def _delegate(tx: Transaction, request: Request, turn: Turn, answer: Message) -> None:
    others = [agent for agent in tx.store.roster.mentioned_in(answer.content) if agent.name != turn.agent]
    if not others:
        return
    in_task = request.room.kind == "task"
    limit = tx.limits.turns_per_task_request if in_task else tx.limits.turns_per_request
    left = max(0, limit - tx.store.turns.count_for(request.id))
    delegators = tuple(dict.fromkeys((*turn.delegators, turn.agent)))
    for agent in others[:left]:
        mailboxes.give_turn(tx, request, agent, answer.id, delegators=delegators)
    if len(others) <= left or not tx.store.receipts.is_first(f"limit:{request.id}", tx.now):
        return
    if in_task and tx.store.tasks[turn.room_id].status != "paused":
        jobs.pause(tx, request, texts.TASK_TURN_LIMIT, limit=limit)
    else:
        notify(tx, request, texts.TURN_LIMIT, limit=limit)

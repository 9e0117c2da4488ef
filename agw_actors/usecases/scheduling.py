"""What the board's actor does when something has happened in a task. Doing it twice changes nothing."""

from agw_actors.domain import texts
from agw_actors.domain.board import Card, is_at_rest
from agw_actors.domain.tasks import Task
from agw_actors.usecases import jobs, mailboxes
from agw_actors.usecases.budgets import announce_task
from agw_actors.usecases.cards import move_card, startable_cards, wake_board
from agw_actors.usecases.questions import waiting_questions
from agw_actors.usecases.requests import Request, is_job_held, settle
from agw_actors.usecases.transaction import Transaction


def boards_at_work(tx: Transaction) -> set[str]:
    retrying = {turn.room_id for turn in tx.store.turns if turn.not_before}
    return retrying | {task.id for task in tx.store.tasks if task.status == "running"}


def advance_board(tx: Transaction, room_id: str) -> float | None:
    """Starts all that can start. Returns the seconds until a retry or an expiry is due, if one is."""
    if tx.store.tasks.get(room_id) is None:  # It has been purged since its timer was set.
        return None
    parked = [q for q in waiting_questions(tx, room_id) if q.state == "parked" and q.purpose != "resume"]
    for agent in {turn.agent for turn in tx.store.turns.open_in(room_id) if turn.not_before}:
        mailboxes.start_turns(tx, agent)
    for card in startable_cards(tx, room_id).values():
        _offer(tx, card)
    task, turns = tx.store.tasks[room_id], tx.store.turns.open_in(room_id)
    if task.plan:
        _show_if_held(tx, task)
    elif task.status == "running" and not (turns or parked) and is_at_rest(tx.store.cards.board(room_id)):
        _conclude_round(tx, task)
    waits = [turn.not_before - tx.now for turn in turns if turn.not_before]
    waits += [question.expires_at - tx.now for question in parked if question.expires_at]
    return min((wait for wait in waits if wait > 0), default=None)


def _show_if_held(tx: Transaction, task: Task) -> None:
    if is_job_held(tx, task):
        announce_task(tx, task.id)
        for request_id in task.open_requests:
            settle(tx, task.id, request_id)


def _offer(tx: Transaction, card: Card) -> None:
    task, agent = tx.store.tasks[card.room_id], tx.store.roster.agents.get(card.agent)
    request = Request(task.request_id, tx.store.rooms[task.id], card.asker)
    has_place = any(
        (turn.room_id, turn.purpose) == (task.id, "card") for turn in tx.store.turns.mailbox(card.agent)
    )
    if has_place or task.status != "running":
        return
    if agent is None:
        move_card(tx, card, "fail", result=texts.REMOVED(tx.language(request.room), agent=card.agent))
        wake_board(tx, task.id)
    elif _has_turns_left(tx, request):
        mailboxes.give_turn(tx, request, agent, card.cause_id, purpose="card", card=card.number)


def _conclude_round(tx: Transaction, task: Task) -> None:
    request, master = Request.driving(tx, task), tx.store.roster.master
    if task.review == "under_way":  # Its turn has ended without an answer.
        jobs.pause(tx, request, texts.NOT_REVIEWED)
    elif task.review == "none" or master is None:
        jobs.finish(tx, task)
    elif _has_turns_left(tx, request):
        tx.store.tasks.change(task, review="under_way")
        mailboxes.give_turn(tx, request, master, tx.store.messages.last_id(), purpose="review")


def _has_turns_left(tx: Transaction, request: Request) -> bool:
    """If not, the task is paused."""
    limit = tx.limits.turns_per_task_request
    if tx.store.turns.count_for(request.id) < limit:
        return True
    jobs.pause(tx, request, texts.TASK_TURN_LIMIT, limit=limit)
    return False

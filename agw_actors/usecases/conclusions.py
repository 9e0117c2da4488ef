"""What a task's creator is told when its job is done."""

from agw_actors.domain import texts
from agw_actors.domain.board_text import numbers_of
from agw_actors.domain.tasks import Task
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.worktrees import where_work_is


def conclusion_of(tx: Transaction, task: Task) -> str | None:
    """None if every card was cancelled."""
    room, board = tx.store.rooms[task.id], tx.store.cards.board(task.id)
    if not (states := [card.state for card in board if card.state != "cancelled"]):
        return None
    language = tx.language(room)
    parts = [
        texts.TASK_DONE(language, name=room.name, completed=states.count("completed"), cards=len(states))
    ]
    if outdated := [card for card in board if card.outdated]:
        parts.append(texts.OUTDATED_CARDS(language, cards=numbers_of(outdated)))
    return " ".join(parts + where_work_is(language, task))

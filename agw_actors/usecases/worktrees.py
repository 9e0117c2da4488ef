"""Which turns work in their task's worktree, and what people are told about it."""

from agw_actors.domain import texts
from agw_actors.domain.language import Language
from agw_actors.domain.listings import code_span
from agw_actors.domain.messages import storable
from agw_actors.domain.tasks import Task
from agw_actors.domain.turns import Turn
from agw_actors.domain.worktrees import Worktree, branch_for
from agw_actors.usecases.budgets import announce_task
from agw_actors.usecases.requests import Request
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import notify


def branch_of(tx: Transaction, turn: Turn) -> str | None:
    """None if it works in its agent's own workspace."""
    task = tx.store.tasks.get(turn.room_id)
    if task is None or tx.store.roster.agents[turn.agent].isolation == "none":
        return None
    if task.branch is None:
        task = tx.store.tasks.change(task, branch=branch_for(task.id, tx.store.rooms[task.id].name))
    return task.branch


def folders_of(tx: Transaction, turn: Turn) -> list[str]:
    """Those that it may change files in."""
    if branch_of(tx, turn):
        return [worktree.path for worktree in tx.store.tasks[turn.room_id].worktrees]
    return list(filter(None, [tx.coverage(turn.agent).workspace]))


def report_worktree(tx: Transaction, turn_id: int, found: Worktree, *, counted: bool) -> None:
    if (turn := tx.store.turns.get(turn_id)) is None:
        return
    task, found = tx.store.tasks[turn.room_id], Worktree(storable(found.path), found.uncommitted)
    known = {worktree.path: worktree for worktree in task.worktrees}
    if found.path not in known:
        names = {"branch": code_span(task.branch or ""), "path": code_span(found.path)}
        notify(tx, Request.behind(tx, turn), texts.WORKTREE_MADE, **names)
        tx.defer(announce_task, task.id)
    elif not counted:
        return
    tx.store.tasks.change(task, worktrees=tuple((known | {found.path: found}).values()))


def naming_branch(tx: Transaction, turn: Turn, answer: str) -> str:
    """A script gets only the summary, so that must say where the work is."""
    task = tx.store.tasks[turn.room_id] if turn.purpose == "review" else None
    if not (task and task.branch and task.worktrees) or task.branch in answer:
        return answer
    language = tx.language(tx.store.rooms[task.id])
    return f"{answer.rstrip()}\n\n{texts.BRANCH(language, branch=code_span(task.branch))}"


def where_work_is(language: Language, task: Task) -> list[str]:
    if not (task.branch and task.worktrees):
        return []
    return [texts.WORK_IS_ON(language, branch=code_span(task.branch))] + [
        texts.UNCOMMITTED(language, path=code_span(worktree.path), count=worktree.uncommitted)
        for worktree in task.worktrees
        if worktree.uncommitted
    ]


def what_stays(language: Language, task: Task) -> list[str]:
    """When it is deleted."""
    paths = ", ".join(code_span(worktree.path) for worktree in task.worktrees)
    return [texts.WORKTREES_STAY(language, branch=code_span(task.branch or ""), paths=paths)] if paths else []

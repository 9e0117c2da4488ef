import secrets
from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query
from pydantic import ConfigDict, Field

from agw_actors.domain.access import Asker
from agw_actors.domain.board import Card, NewCard, current_versions
from agw_actors.domain.errors import Refused
from agw_actors.domain.tasks import TaskView
from agw_actors.usecases import board_edits, tasks, web_actions
from agw_actors.usecases.board_views import whole_board
from serve_app.door import TheAsker, TheVisitor, for_members
from serve_app.routers.paging import Page
from serve_app.schemas import CardOut, Done, Schema, TaskOut
from serve_app.web import TheWeb, Web

router = APIRouter(prefix="/api/tasks", tags=["tasks"])

Number = Annotated[int, Path(ge=1, description="The card's id, which is its number on the board.")]
Numbers = Annotated[tuple[int, ...], Field(max_length=1_000)]


class TaskName(Schema):
    name: str


class NewTask(TaskName):
    goal: str = Field("", description="If given, the master starts on it.")
    confirm: bool = Field(False, description="Holds each plan until somebody starts it.")


class CardIn(Schema):
    model_config = ConfigDict(extra="forbid")

    agent: str
    brief: str
    depends_on: Numbers = ()


class CardChanges(Schema):
    model_config = ConfigDict(extra="forbid")

    agent: str | None = None
    brief: str | None = None
    depends_on: Numbers | None = None


class Assignee(Schema):
    agent: str


@router.get("")
@for_members
async def list_tasks(
    page: Page,
    visitor: TheVisitor,
    web: TheWeb,
    deleted: Annotated[bool, Query(description="List the deleted ones.")] = False,
) -> list[TaskOut]:
    found = [
        task for task in await web.ledger.run(tasks.list_tasks, deleted=deleted) if visitor.sees(task.id)
    ]
    return [TaskOut.model_validate(task) for task in page.of(found, lambda task: task.id)]


@router.post("")
@for_members
async def create_task(task: NewTask, visitor: TheVisitor, web: TheWeb) -> TaskOut:
    task_id = tasks.new_task_id()
    return TaskOut.model_validate(
        await web.ledger.run(
            web_actions.create_task, task_id, task.name, task.goal, visitor.asker, task.confirm
        )
    )


@router.put("/{task_id}")
@for_members
async def rename_task(task_id: str, task: TaskName, asker: TheAsker, web: TheWeb) -> TaskOut:
    return TaskOut.model_validate(await web.ledger.run(web_actions.rename_task, asker, task_id, task.name))


@router.delete("/{task_id}")
@for_members
async def delete_task(task_id: str, asker: TheAsker, web: TheWeb) -> Done:
    """Stops its work."""
    await web.ledger.run(web_actions.delete_task, asker, task_id)
    return Done()


@router.post("/{task_id}/restore")
@for_members
async def restore_task(task_id: str, asker: TheAsker, web: TheWeb) -> TaskOut:
    return TaskOut.model_validate(await web.ledger.run(web_actions.restore_task, asker, task_id))


@router.post("/{task_id}/pause")
@for_members
async def pause_task(task_id: str, asker: TheAsker, web: TheWeb) -> TaskOut:
    """Starts no more cards."""
    task, _ = await _act(web, asker, task_id, "/pausetask", web_actions.pause_task)
    return TaskOut.model_validate(task)


@router.post("/{task_id}/resume")
@for_members
async def resume_task(task_id: str, asker: TheAsker, web: TheWeb) -> TaskOut:
    """Renews the limits and runs the board again, failed cards included."""
    task, _ = await _act(web, asker, task_id, "/resumetask", web_actions.resume_task)
    return TaskOut.model_validate(task)


@router.get("/{task_id}/board")
@for_members
async def get_board(task_id: str, page: Page, web: TheWeb) -> list[CardOut]:
    board = await web.ledger.run(whole_board, task_id)
    return [CardOut.of(card) for card in page.of(board, lambda card: str(card.number))]


@router.post("/{task_id}/cards")
@for_members
async def add_card(task_id: str, card: CardIn, asker: TheAsker, web: TheWeb) -> CardOut:
    new = NewCard(card.agent, card.brief, card.depends_on)
    _, board = await _act(
        web, asker, task_id, f"/card add @{card.agent} {card.brief}", board_edits.add_cards, [new]
    )
    return CardOut.of(board[-1])


@router.put("/{task_id}/cards/{number}")
@for_members
async def edit_card(
    task_id: str, number: Number, changes: CardChanges, asker: TheAsker, web: TheWeb
) -> CardOut:
    """A card that has not started changes in place. Any other is replaced by the card that is returned."""
    given = changes.model_dump(exclude_none=True)
    summary = "; ".join(f"{name}: {value}" for name, value in given.items())
    return await _change(web, asker, task_id, number, f"edit {summary}", board_edits.edit_card, **given)


@router.post("/{task_id}/cards/{number}/reassign")
@for_members
async def reassign_card(task_id: str, number: Number, to: Assignee, asker: TheAsker, web: TheWeb) -> CardOut:
    return await _change(
        web, asker, task_id, number, f"reassign {to.agent}", board_edits.edit_card, agent=to.agent
    )


@router.post("/{task_id}/cards/{number}/retry")
@for_members
async def retry_card(task_id: str, number: Number, asker: TheAsker, web: TheWeb) -> CardOut:
    """For one that failed or was cancelled. One that is completed is redone on a new card."""
    return await _change(web, asker, task_id, number, "retry", board_edits.retry_card)


@router.post("/{task_id}/cards/{number}/cancel")
@for_members
async def cancel_card(task_id: str, number: Number, asker: TheAsker, web: TheWeb) -> CardOut:
    """Its dependants are cancelled with it."""
    return await _change(web, asker, task_id, number, "cancel", board_edits.cancel_card)


async def _change(
    web: Web, asker: Asker, task_id: str, number: int, what: str, action: Callable[..., object], **fields: Any
) -> CardOut:
    _, board = await _act(web, asker, task_id, f"/card {number} {what}", action, number, **fields)
    return CardOut.of(board[current_versions(board, number)[-1] - 1])


async def _act(
    web: Web,
    asker: Asker,
    task_id: str,
    command: str,
    action: Callable[..., object],
    *args: Any,
    **kwargs: Any,
) -> tuple[TaskView, list[Card]]:
    key = secrets.token_hex(16)
    result = await web.ledger.run(
        web_actions.act_on_task, key, asker, task_id, command, action, *args, **kwargs
    )
    if isinstance(result, Refused):
        raise result
    return result

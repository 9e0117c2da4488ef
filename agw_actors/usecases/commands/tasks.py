"""Commands that create, enter, pause and delete tasks. They move nobody but their sender."""

import re

from agw_actors.domain import texts
from agw_actors.domain.events import WEB, TasksListed
from agw_actors.domain.tasks import Task, is_of_chat
from agw_actors.usecases import jobs, tasks
from agw_actors.usecases.board_views import task_view
from agw_actors.usecases.commands.call import Call
from agw_actors.usecases.talk import files_sent_ahead
from agw_actors.usecases.transcript import store_request
from agw_actors.usecases.worktrees import what_stays

_MOST_LISTED = 50
# Phones and Chinese keyboards turn two hyphens into dashes.
_CONFIRM = re.compile(r"(?:--|[—–－]{1,2})(?:confirm|确认)(?![A-Za-z-])", re.IGNORECASE)


def create(call: Call) -> None:
    first_line, _, goal = call.argument.partition("\n")
    name, flags = _CONFIRM.subn("", first_line)
    if not name.strip():
        raise call.usage()
    asker, task_id = call.request.asker, tasks.new_task_id()
    files = (
        *call.inbound.files,
        *files_sent_ahead(call.tx, tasks.current_task_room(call.tx, asker) or call.room, asker),
    )
    task = tasks.create_task(call.tx, task_id, name, asker, call.room.language, confirm=flags > 0)
    tasks.follow(call.tx, call.request, task.id)
    created = texts.TASK_CREATED(call.language, name=task.name)
    call.say(f"{created} {texts.CONFIRMS[True](call.language)}" if task.confirm else created)
    if goal.strip() or files:  # Without a goal, the files wait in the task for the message that gives one.
        tasks.state_goal(call.tx, task.id, asker, goal.strip(), files, call.inbound.citation)


def list_(call: Call) -> None:
    views = [task_view(call.tx, task) for task in tasks.tasks_for(call.tx, call.request.asker)]
    current = tasks.current_task_room(call.tx, call.request.asker) or call.room
    lines = [
        f"- **{view.name}** · {texts.TASK_STATES[view.status](call.language)}"
        + f" · {texts.CURRENT(call.language)}" * (view.id == current.id)
        for view in views[-_MOST_LISTED:]
    ]
    if len(views) > _MOST_LISTED:
        lines.insert(0, texts.OLDER_TASKS(call.language, count=len(views) - _MOST_LISTED))
    call.say("\n".join(lines) or texts.NO_TASKS(call.language))
    if call.request.asker.chat is None:
        call.tx.emit(WEB, TasksListed(tasks.list_tasks(call.tx)))


def switch(call: Call) -> None:
    if call.argument:
        view = task_view(call.tx, task := _named(call))
        tasks.follow(call.tx, call.request, task.id)
        call.reply(texts.TASK_SWITCHED, name=view.name, status=texts.TASK_STATES[view.status](call.language))
    elif follower := tasks.follower_of(call.tx, call.request.asker):
        tasks.follow(call.tx, call.request, follower.task_id, active=False)
        call.reply(texts.BACK_IN_GROUP)
    else:
        raise call.usage()


def pause(call: Call) -> None:
    task, asker = call.task(), call.request.asker
    jobs.check_may_drive(call.tx, call.request, task)
    jobs.pause(call.tx, call.request, texts.PAUSED_BY, by_person=True, person=asker.person.name)
    tasks.follow(call.tx, call.request, task.id, active=False)
    if asker.chat:
        call.reply(texts.BACK_IN_GROUP)
    elif task.status == "paused":
        call.reply(texts.STILL_PAUSED)


def resume(call: Call) -> None:
    tx, asker = call.tx, call.request.asker
    follower = tasks.follower_of(tx, asker)
    task = _named(call, call.argument or (follower.task_id if follower else call.room.id))
    jobs.check_may_drive(tx, call.request, task)
    tasks.follow(tx, call.request, task.id)
    request = call.request
    if task.id != call.room.id:  # The work that follows needs a request in the task's own room.
        request = store_request(tx, tx.room(task.id), asker, f"/{call.command.name}", heard=False)
        if asker.chat is None:
            call.reply(texts.TASK_RESUMED, name=request.room.name)
    tasks.resume_task(tx, request.in_public())


def delete(call: Call) -> None:
    task = _named(call)
    tasks.check_is_theirs(call.tx, call.request.asker, task.id, texts.NOT_YOUR_TASK)
    days = call.tx.gateway.config.retention.deleted_task_days
    deleted = texts.TASK_DELETED(call.language, name=call.tx.room(task.id).name, days=days)
    call.say(" ".join([deleted, *what_stays(call.language, task)]))
    tasks.delete_task(call.tx, task.id)


def restore(call: Call) -> None:
    task = _named(call, deleted=True)
    tasks.check_is_theirs(call.tx, call.request.asker, task.id, texts.NOT_YOURS_TO_RESTORE)
    call.reply(texts.TASK_RESTORED, name=tasks.restore_task(call.tx, task.id).name)


def _named(call: Call, wanted: str | None = None, *, deleted: bool = False) -> Task:
    """By its name or id. This chat's tasks come before others'."""
    tx, asker = call.tx, call.request.asker
    typed = " ".join((wanted or call.argument).split())
    spellings = {typed.lower(), typed.lower().strip("\"'“”「」《》*")}
    within_reach = tasks.tasks_for(tx, asker, deleted=deleted)
    found = [task for task in within_reach if spellings & {task.id, tx.store.rooms[task.id].name.lower()}]
    found = [task for task in found if is_of_chat(task, asker.home)] or found
    if not found:
        raise texts.UNKNOWN_TASK.refusal(name=typed[:100]) if call.argument else call.usage()
    if len(found) > 1:
        raise texts.AMBIGUOUS_TASK.refusal(name=typed, ids=", ".join(task.id for task in found))
    return found[0]

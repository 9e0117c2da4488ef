"""The chat commands. They run at once, in the transaction that accepts them, and never wait in a mailbox."""

from collections.abc import Callable

from agw_actors.domain import texts
from agw_actors.domain.commands import Invocation
from agw_actors.domain.errors import Refused
from agw_actors.domain.messages import Inbound
from agw_actors.domain.tasks import Ending
from agw_actors.usecases.commands import (
    access,
    boards,
    changes,
    information,
    questions,
    rules,
    schedules,
    spending,
    tasks,
    work,
)
from agw_actors.usecases.commands.call import Call
from agw_actors.usecases.introductions import ask_for_name
from agw_actors.usecases.requests import Request
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import notify

_HANDLERS: dict[str, Callable[[Call], None]] = {
    "users": information.users,
    "status": information.status,
    "help": information.help_,
    "@all": work.to_all,
    "cancel": work.cancel,
    "cancelAll": work.cancel_all,
    "steer": work.steer,
    "answer": questions.answer,
    "approve": questions.approve,
    "deny": questions.deny,
    "undo": changes.undo,
    "redo": changes.redo,
    "new": work.new_sessions,
    "rules": rules.rules,
    "createtask": tasks.create,
    "tasks": tasks.list_,
    "switchtask": tasks.switch,
    "pausetask": tasks.pause,
    "resumetask": tasks.resume,
    "deletetask": tasks.delete,
    "restoretask": tasks.restore,
    "board": boards.board,
    "card": boards.card,
    "startplan": boards.start,
    "revise": boards.revise,
    "usage": spending.usage,
    "budget": spending.budget,
    "schedule": schedules.schedule,
    "quiet": access.quiet,
    "web": access.web,
    "pair": access.pair,
    "allow": access.allow,
    "disallow": access.disallow,
}


def as_transcribed(invocation: Invocation, text: str) -> tuple[str, bool]:
    """What the transcript keeps of a command, and whether agents hear it."""
    name = invocation.command.name if invocation.command else invocation.nearest
    if name in ("pair", "配对"):
        return f"/{invocation.typed}", False  # Its code, also after a typo, may still work.
    return text, invocation.command is not None and name in ("@all", "steer", "revise")


def run(tx: Transaction, request: Request, invocation: Invocation, inbound: Inbound) -> None:
    if invocation.command is None:
        phrase = texts.NEAREST_COMMAND if invocation.nearest else texts.UNKNOWN_COMMAND
        notify(tx, request, phrase, typed=invocation.typed, nearest=invocation.nearest)
        tx.store.endings.add(Ending(request.id, "failed", None))
        return
    if invocation.command.name in ("web", "createtask"):  # What they begin goes on under the sender's name.
        ask_for_name(tx, request.asker)
    call = Call(tx, request, invocation.command, invocation.argument, inbound)
    try:
        _HANDLERS[invocation.command.name](call)
    except Refused as refusal:
        # Agents that hear the command must also hear that it does not count.
        call.say(texts.worded(refusal, call.language), heard=not request.aside)
        tx.store.endings.add(Ending(request.id, "failed", None))

"""Hermes' requests for leave to run a command.

A request has no id, and an answer goes to the oldest that is open. So an ask is named after the moment at
which its run began to wait, and is answered only while the run still stands at that moment.
"""

from contextlib import suppress

from agw_actors.backends.hermes import wire
from agw_actors.backends.hermes.api import Api
from agw_actors.backends.protocol import Interrupted
from agw_actors.domain.stream import Ask, Operation

PATIENCE_SECONDS = 60  # Hermes' default. Its API does not tell the setting.
_NOT_SHELL = ("execute_code", "plugin_rule", "mcp_elicitation")  # These requests have a `command` too.


def open_ask_id(run_id: str, run: wire.Run) -> str | None:
    return f"{run_id}@{run.updated_at}" if run.is_asking else None


def ask(ask_id: str, request: wire.Event) -> Ask:
    text = ": ".join(filter(None, (request.description, request.command)))
    is_shell = not (request.pattern_key or "").startswith(_NOT_SHELL)
    operations = (Operation("command", request.command),) if request.command and is_shell else ()
    return Ask(ask_id, "permission", text, seconds=PATIENCE_SECONDS, operations=operations)


async def answer(api: Api, ask: Ask, *, allow: bool) -> None:
    run_id = ask.id.rpartition("@")[0]
    with suppress(Interrupted):
        if open_ask_id(run_id, await api.run(run_id)) == ask.id:
            await (api.allow_once if allow else api.deny_all)(run_id)

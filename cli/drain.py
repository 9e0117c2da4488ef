"""The wait before `agw down --drain` stops the gateway."""

import math
import signal
import time
from contextlib import suppress
from typing import Any

import typer

from agw_actors.domain.errors import Unavailable
from agw_actors.settings.home import Home
from agw_actors.settings.running import running_gateway
from cli.api import Api, running_api
from cli.exit_codes import Exit
from cli.output import plain

_LOOK_SECONDS = 0.25
_REMINDER_SECONDS = 15
_SENDING_SECONDS = 30  # Without progress. What is unsent goes out after the restart.
_MOST_NAMED = 5


def wait_until_drained(home: Home) -> None:
    api = running_api(home.path)
    print("Draining: no new turn starts, and messages are kept. Ctrl+C goes back to normal.", flush=True)
    for number in (signal.SIGINT, signal.SIGTERM):  # The second is how `timeout` gives up.
        signal.signal(number, signal.default_int_handler)
    try:
        left = _wait(api, home)
    except KeyboardInterrupt:
        with suppress(Unavailable):  # It then lapses by itself.
            api("DELETE", "drain")
        print("\nAGW goes on as before.")
        raise typer.Exit(Exit.INTERRUPTED) from None
    if left["unsent"]:
        print(f"Messages that could not be sent yet, and will be after the next start: {left['unsent']}.")
    if left["queued"]:
        print(f"Turns that wait for the next start: {left['queued']}.")


def _wait(api: Api, home: Home) -> dict[str, Any]:
    shown, shown_at = "", 0.0
    fewest_unsent, give_up_at = math.inf, math.inf
    while running_gateway(home):
        try:
            left: dict[str, Any] = api("POST", "drain")
        except Unavailable as error:  # A part of it is being restarted.
            progress = str(error)
        else:
            if left["turns"] or left["restores"]:
                fewest_unsent = math.inf
            elif 0 < left["unsent"] < fewest_unsent:
                fewest_unsent, give_up_at = left["unsent"], time.monotonic() + _SENDING_SECONDS
            elif not left["unsent"] or time.monotonic() > give_up_at:
                return left
            progress = _describe(left)
        if progress != shown or time.monotonic() > shown_at + _REMINDER_SECONDS:
            print(time.strftime("%H:%M:%S"), plain(progress), flush=True)
            shown, shown_at = progress, time.monotonic()
        time.sleep(_LOOK_SECONDS)
    raise Unavailable("AGW stopped before it was drained. Its turns go on at the next start.")


def _describe(left: dict[str, Any]) -> str:
    if turns := left["turns"]:
        names = [
            f"{turn['agent']} in {turn['room']}" + " (it waits for a person)" * turn["waits_for_person"]
            for turn in turns[:_MOST_NAMED]
        ]
        return f"Turns running: {len(turns)}. {', '.join(names + ['…'] * (len(turns) > _MOST_NAMED))}"
    return "An undo is under way." if left["restores"] else f"Messages to send: {left['unsent']}."

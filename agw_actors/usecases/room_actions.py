"""What somebody does to a room through the API. Its transcript records that, like a command."""

from collections.abc import Callable
from typing import Any

from agw_actors.domain import texts
from agw_actors.domain.access import Asker
from agw_actors.domain.errors import Refused
from agw_actors.usecases.allowances import check_size, take_allowance
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import say, store_request


def act_in_room(
    tx: Transaction,
    /,
    key: str,
    asker: Asker,
    room_id: str,
    command: str,
    action: Callable[..., object],
    *arguments: Any,
    heard: bool = False,
    **keywords: Any,
) -> Refused | None:
    """Runs `action(tx, request, ...)` once for each key. Its refusal is recorded too, and so is returned."""
    room = tx.room_for(asker, room_id)
    check_size(tx, command)
    if tx.store.receipts.is_first(f"action:{key}", tx.now):
        take_allowance(tx, asker)
        request = store_request(tx, room, asker, command, heard=heard)
        try:
            action(tx, request, *arguments, **keywords)
        except Refused as refusal:
            say(tx, request, texts.worded(refusal, tx.language(room)), heard=heard)
            return refusal
    return None

"""A person's message that is not a command, once it is known who it is for."""

from agw_actors.domain import texts
from agw_actors.domain.access import Asker
from agw_actors.domain.messages import Inbound, storable
from agw_actors.domain.rooms import Room
from agw_actors.domain.routing import Route
from agw_actors.domain.tasks import Wish, goal_with
from agw_actors.usecases import jobs, mailboxes, rooms
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import Request, notify, store_request


def take_talk(tx: Transaction, inbound: Inbound, room: Room, asker: Asker, routed: Route) -> int:
    room = rooms.note_language(tx, room, inbound.text, None)
    content = inbound.text or texts.NO_TEXT(tx.language(room))
    request = store_request(tx, room, asker, content, heard=bool(inbound.text), ignored=routed.unrouted)
    task = tx.store.tasks.get(room.id)
    if task and tx.store.roster.master in routed.agents:
        if not (task.status == "running" and jobs.has_plan(tx, task)):
            tx.store.tasks.change(task, goal=goal_with(task.goal, Wish(asker, storable(content))))
        if task.status in ("idle", "done"):
            jobs.drive(tx, request, len(tx.store.cards.board(task.id)) + 1)
    _explain(tx, request, inbound, routed)
    for agent in routed.agents:
        mailboxes.give_turn(tx, request, agent, request.id)
    return request.id


def _explain(tx: Transaction, request: Request, inbound: Inbound, routed: Route) -> None:
    for typed, agent in routed.near_misses.items():
        notify(tx, request, texts.DID_YOU_MEAN, typed=typed, agent=agent)
    if routed.unrouted == "no_master":
        names = ", ".join(f"@{name}" for name in tx.store.roster.agents)
        notify(tx, request, texts.NO_MASTER if names else texts.NO_AGENTS, agents=names)
    elif routed.unrouted == "no_text" and inbound.mentions_bot and not inbound.has_attachments:
        notify(tx, request, texts.HELP)
    if inbound.has_attachments and (routed.agents or inbound.mentions_bot or inbound.in_private):
        notify(tx, request, texts.NO_ATTACHMENTS)

"""A person's message that is not a command, once it is known who it is for."""

from agw_actors.domain import texts
from agw_actors.domain.access import Asker
from agw_actors.domain.messages import Attachment, Inbound, storable
from agw_actors.domain.rooms import Room
from agw_actors.domain.routing import Route
from agw_actors.domain.tasks import Wish, goal_with
from agw_actors.store.messages import NEWEST
from agw_actors.usecases import jobs, mailboxes, rooms
from agw_actors.usecases.question_answers import answer_question, why_not_answer
from agw_actors.usecases.questions import waiting_questions
from agw_actors.usecases.requests import Request
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import notify, store_request

_LOOK_BACK = 50
_CLOCK_SLACK_SECONDS = 5


def take_talk(tx: Transaction, inbound: Inbound, room: Room, asker: Asker, routed: Route) -> int:
    room = rooms.note_language(tx, room, inbound.text, None)
    language, age = tx.language(room), inbound.age(tx.now)
    sent_ahead = files_sent_ahead(tx, room, asker) if routed.agents and not inbound.is_scheduled else []
    files, content = tuple(dict.fromkeys((*inbound.files, *sent_ahead))), inbound.content
    heard = bool(content or files)
    agents = [agent for agent in routed.agents if agent.name not in inbound.cancelled_for]
    if routed.agents and not agents:
        return store_request(tx, room, asker, content, heard=False, files=files, ignored="cancelled").id
    if routed.agents and age > tx.limits.stale_seconds:
        request = store_request(tx, room, asker, content, heard=False, files=files, ignored="too_old")
        notify(tx, request, texts.TOO_OLD, age=texts.duration(language, age))
        return request.id
    if not heard:
        content = texts.NO_TEXT(language)
    elif age > tx.limits.late_seconds:
        content += "\n\n" + texts.WRITTEN_EARLIER(language, age=texts.duration(language, age))
    request = store_request(
        tx, room, asker, content, heard=heard, files=files, routed=routed.reason, ignored=routed.unrouted
    )
    _explain(tx, request, inbound, routed)
    for agent in agents:
        # An answer carries only text, so its files still need a turn.
        if inbound.is_scheduled or not _answers_question(tx, request, agent.name, inbound) or files:
            if agent.is_master:
                add_to_goal(tx, request, Wish(asker, storable(content), files))
            mailboxes.give_turn(tx, request, agent, request.id)
    return request.id


def files_sent_ahead(tx: Transaction, room: Room, asker: Asker) -> list[Attachment]:
    """Those that the person has just sent alone, since last writing here."""
    files: list[Attachment] = []
    for message in reversed(tx.store.messages.heard(room.id, after=0, up_to=NEWEST, limit=_LOOK_BACK)):
        if message.sender_id == asker.person.id:
            if message.ignored != "no_text" or message.created_at < tx.now - tx.limits.joining_seconds:
                break
            files[:0] = message.files
    return files


def _answers_question(tx: Transaction, request: Request, agent: str, inbound: Inbound) -> bool:
    text = inbound.text
    for question in waiting_questions(tx, request.room.id):
        # Hours after it was parked, another person's message is unlikely to be about it.
        is_theirs = question.state == "open" or question.asker.is_same_person(request.asker)
        if (
            (question.agent, question.ask.kind) == (agent, "question")
            and is_theirs
            and (inbound.written_at or tx.now) > question.created_at - _CLOCK_SLACK_SECONDS
            and not why_not_answer(tx, request.asker, question)
        ):
            leading = next((m for m in tx.store.roster.finder.mentions(text) if m.start == 0), None)
            answer = text[leading.end :].lstrip(":：,，").strip() if leading else text
            answer = "\n\n".join(filter(None, (answer or text, _new_citation(tx, request, inbound))))
            answer_question(tx, request, question, granted=True, answer=answer)
            return True
    return False


def _new_citation(tx: Transaction, request: Request, inbound: Inbound) -> str:
    """To quote the question, or the agent, only says whom the answer is for."""
    chat = request.asker.chat
    return (
        ""
        if chat and inbound.text and rooms.find_sent(tx, chat.channel, inbound.quoted_id)
        else inbound.citation
    )


def add_to_goal(tx: Transaction, request: Request, wish: Wish) -> None:
    if (task := tx.store.tasks.get(request.room.id)) is None:
        return
    if not (task.status == "running" and jobs.has_plan(tx, task)):
        tx.store.tasks.change(task, goal=goal_with(task.goal, wish))
    if task.status in ("idle", "done"):
        jobs.drive(tx, request, len(tx.store.cards.board(task.id)) + 1)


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

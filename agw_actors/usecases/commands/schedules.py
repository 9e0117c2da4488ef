"""The command that makes, lists and removes a room's schedules."""

import re

from agw_actors.domain import texts
from agw_actors.domain.listings import code_span
from agw_actors.domain.schedules import Schedule
from agw_actors.usecases import schedules
from agw_actors.usecases.commands.call import Call
from agw_actors.usecases.timing import moment_text, split_timing

_REMOVE = re.compile(r"(?:remove|delete|cancel|删除|取消)\s*[#＃]?(\d{1,12})", re.IGNORECASE)
_LONGEST_SHOWN = 80


def schedule(call: Call) -> None:
    tx = call.tx
    if call.argument.lower() in ("", "list", "列表"):
        lines = [_line(call, each) for each in _within_reach(call)]
        call.say("\n".join(lines) or texts.NO_SCHEDULES(call.language))
    elif asked := _REMOVE.fullmatch(call.argument):
        _remove(call, int(asked[1]))
    else:
        timing, text = split_timing(call.argument, tx.now, tx.gateway.config.zone)
        added = schedules.add_schedule(tx, call.room.id, call.request.asker, timing, text)
        time = moment_text(call.language, timing.first_at, timing.time_zone)
        call.reply(texts.SCHEDULED, id=added.id, time=time)


def _within_reach(call: Call) -> list[Schedule]:
    """This room's, and those that were made in this chat for its tasks."""
    chat = call.request.asker.chat
    rooms = call.rooms_within_reach()
    return [
        each
        for each in schedules.list_schedules(call.tx)
        if each.state != "done"
        and (each.room_id == call.room.id or (chat and each.creator.chat == chat and each.room_id in rooms))
    ]


def _remove(call: Call, schedule_id: int) -> None:
    found = next((each for each in _within_reach(call) if each.id == schedule_id), None)
    if found is None:
        raise texts.UNKNOWN_SCHEDULE.refusal(id=schedule_id)
    if not call.tx.may_act_for(call.request.asker, found.creator):
        raise texts.NOT_YOUR_SCHEDULE.refusal()
    schedules.remove_schedule(call.tx, schedule_id)
    call.reply(texts.SCHEDULE_REMOVED, id=schedule_id)


def _line(call: Call, listed: Schedule) -> str:
    timing, text = listed.timing, " ".join(listed.text.split())
    upcoming = listed.next_at and moment_text(call.language, listed.next_at, timing.time_zone)
    facts = [
        f"**{listed.id}**",
        code_span(timing.when),
        upcoming or texts.SCHEDULE_PAUSED(call.language),
        listed.creator.person.name,
        code_span(text[:_LONGEST_SHOWN] + "…" * (len(text) > _LONGEST_SHOWN)),
    ]
    return f"- {' · '.join(facts)}"

"""The command for a room's standing instructions."""

from agw_actors.domain import texts
from agw_actors.usecases.commands.call import Call
from agw_actors.usecases.rules import rules_of, set_rules

_CLEAR = ("clear", "off", "none", "清除", "清空", "删除")


def rules(call: Call) -> None:
    if call.argument:
        set_rules(call.tx, call.request, "" if call.argument.lower() in _CLEAR else call.argument)
    elif current := rules_of(call.tx, call.room.id):
        quoted = "\n".join(f"> {line}" for line in current.text.splitlines())
        call.reply(texts.RULES, person=current.author.person.name, rules=quoted)
    else:
        call.reply(texts.NO_RULES)

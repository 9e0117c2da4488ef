"""Commands that only tell."""

from agw_actors.domain import texts
from agw_actors.domain.commands import COMMANDS
from agw_actors.domain.team import Agent
from agw_actors.domain.turns import running_and_queued
from agw_actors.usecases.commands.call import Call


def users(call: Call) -> None:
    agents = call.tx.store.roster.agents.values()
    call.say("\n".join(_describe(call, agent) for agent in agents) or texts.NO_AGENTS(call.language))


def status(call: Call) -> None:
    tx, language = call.tx, call.language
    channels = [
        f"{name} ({texts.STATES[tx.channel_status(name).state](language)})"
        for name in tx.store.channels.masked
    ]
    running, queued = running_and_queued(tx.store.turns.open_in(call.room.id))
    all_running, all_queued = running_and_queued(tx.store.turns)
    call.reply(
        texts.STATUS,
        uptime=texts.duration(language, tx.now - tx.gateway.started_at),
        channels=", ".join(channels) or texts.NONE(language),
        task=call.room.name if call.room.kind == "task" else texts.NONE(language),
        running=running,
        queued=queued,
        all_running=all_running,
        all_queued=all_queued,
    )


def help_(call: Call) -> None:
    lines = [f"- `{command.usage(call.language)}` {command.help(call.language)}" for command in COMMANDS]
    call.say("\n".join([texts.HELP(call.language), "", *lines]))


def _describe(call: Call, agent: Agent) -> str:
    facts = [texts.STATES[call.tx.agent_status(agent.name).state](call.language), agent.type]
    if agent.is_master:
        facts.append(texts.MASTER(call.language))
    return f"- **{agent.name}** ({', '.join(facts)}) {agent.description}".rstrip()

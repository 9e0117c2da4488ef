"""Adding, changing and removing agents and channels. Their actors follow at once."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from pydantic import TypeAdapter

from agw_actors.domain import texts
from agw_actors.domain.errors import Conflict, Invalid, NotFound, Refused
from agw_actors.domain.events import Reconnect, agent_topic, channel_topic
from agw_actors.domain.team import Agent, ChannelSettings, validated
from agw_actors.settings.secrets import MASK
from agw_actors.store.settings import SettingsTable
from agw_actors.usecases import mailboxes
from agw_actors.usecases.agent_reports import configuration_of
from agw_actors.usecases.caps import release_held
from agw_actors.usecases.configuration import reconfigure_agents
from agw_actors.usecases.leases import announce_team, set_status, void_lease
from agw_actors.usecases.leaves import end_leaves
from agw_actors.usecases.logins import end_strangers_logins
from agw_actors.usecases.posting import note_undelivered
from agw_actors.usecases.preparation import drop_waiting
from agw_actors.usecases.question_states import close_set_aside
from agw_actors.usecases.schedules import pause_schedules_of
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.usage import price_earlier_turns

SettingsTypes = Callable[[str], type[ChannelSettings]]  # By channel type.

_RESERVED_NAMES = ("all", "所有", "所有人", "agw", "admin")
_NOT_FOR_CONNECTION = {"owners", "allowed_chats", "final_only", "monthly_quota", "node"}


def add_agent(tx: Transaction, fields: dict[str, Any]) -> str:
    agent = _checked_agent(tx, validated(Agent, fields))
    demo_team = [name for name in tx.store.roster.agents if tx.traits(name).scripted]
    leaving = [] if tx.gateway.traits_of(agent).scripted else demo_team
    _check_names_are_free(tx, agent, ignoring=leaving)
    for name in leaving:
        remove_agent(tx, name)
    _save_agent(tx, agent.model_copy(update={"is_master": True}) if leaving else agent)
    return agent.name


def add_demo_team(tx: Transaction, team: Sequence[Agent]) -> None:
    """Only to a home that has no agents."""
    if not tx.store.roster.agents:
        for agent in team:
            _save_agent(tx, agent)


def change_agent(tx: Transaction, name: str, changes: dict[str, Any]) -> None:
    agent = _checked_agent(tx, validated(Agent, _changed(tx.store.agents, "agent", name, changes)))
    if tx.traits(name).scripted and not tx.gateway.traits_of(agent).scripted:
        add_agent(tx, changes | {"name": name})
        return
    _check_names_are_free(tx, agent, ignoring=[name])
    before = tx.store.roster.agents[name]
    if before.enabled and not agent.enabled:
        mailboxes.dismiss(tx, name, texts.DISABLED)
    if (before.enabled and not agent.enabled) or before.node != agent.node:
        void_lease(tx, agent_topic(name))
    if (before.type, before.workspace) != (agent.type, agent.workspace):
        for binding in tx.store.bindings:
            if binding.agent == name:
                tx.store.bindings.add(binding.without_session())
    if configuration_of(tx, name).agent.connection != agent.connection:
        set_status(tx, agent_topic(name), None)
        close_set_aside(tx, lambda question: question.agent == name)
        end_leaves(tx, lambda leave: leave.agent == name)
    _save_agent(tx, agent)
    if before.input_price is None:
        price_earlier_turns(tx, agent)
    release_held(tx)
    mailboxes.start_turns(tx, name)


def remove_agent(tx: Transaction, name: str) -> None:
    _require(tx.store.agents, "agent", name)
    mailboxes.dismiss(tx, name, texts.REMOVED)
    for binding in tx.store.bindings:
        if binding.agent == name:
            tx.store.bindings.remove(binding.id)
    end_leaves(tx, lambda leave: leave.agent == name)
    tx.store.coverages.remove(name)
    tx.store.agents.delete(name)
    void_lease(tx, agent_topic(name))


def add_channel(tx: Transaction, fields: dict[str, Any], settings_types: SettingsTypes) -> str:
    channel = _checked_channel(tx, fields, settings_types)
    if channel.name in tx.store.channels.masked:
        raise Conflict(f"There is already a channel called {channel.name}.")
    tx.store.channels.save(channel, tx.now)
    tx.defer(reconfigure_agents)
    announce_team(tx)
    return channel.name


def change_channel(
    tx: Transaction, name: str, changes: dict[str, Any], settings_types: SettingsTypes
) -> None:
    channel = _checked_channel(tx, _changed(tx.store.channels, "channel", name, changes), settings_types)
    before = tx.store.channels.revealed(name)
    tx.store.channels.save(channel, tx.now)
    tx.defer(reconfigure_agents)
    connection = channel.model_dump(mode="json", exclude=_NOT_FOR_CONNECTION)
    if any(before.get(field) != value for field, value in connection.items()):
        tx.emit(channel_topic(name), Reconnect())
        set_status(tx, channel_topic(name), None)
    end_strangers_logins(tx)


def remove_channel(tx: Transaction, name: str) -> None:
    """Its rooms' transcripts stay."""
    _require(tx.store.channels, "channel", name)
    for delivery in tx.store.outbox:
        if delivery.post.chat.channel == name:
            note_undelivered(tx, delivery, "the channel was removed")
    for table in (tx.store.outbox, tx.store.drafts, tx.store.live_posts):
        for row in table:
            if row.post.chat.channel == name:
                table.remove(row.id)
    for preparing in tx.store.preparing:
        if preparing.chat.channel == name:
            drop_waiting(tx, preparing, "channel_removed")
    pause_schedules_of(tx, lambda chat: chat is not None and chat.channel == name)
    tx.store.pairing_codes.remove(name)
    tx.store.api_calls.remove(name)
    for bookmark in tx.store.bookmarks:
        if bookmark.id.partition("/")[0] == name:
            tx.store.bookmarks.remove(bookmark.id)
    tx.gateway.vitals.pop(name, None)
    tx.store.channels.delete(name)
    end_strangers_logins(tx)
    tx.emit(channel_topic(name), Reconnect())
    void_lease(tx, channel_topic(name))


def apply_team(
    tx: Transaction,
    agents: list[dict[str, Any]],
    channels: list[dict[str, Any]],
    settings_types: SettingsTypes,
) -> list[str]:
    """Adds those that are new and changes those that exist. If one is refused, the ledger undoes the rest."""
    done: dict[str, str] = {}
    for noun, entries, table, add, change in (
        ("agent", agents, tx.store.agents, add_agent, change_agent),
        (
            "channel",
            channels,
            tx.store.channels,
            partial(add_channel, settings_types=settings_types),
            partial(change_channel, settings_types=settings_types),
        ),
    ):
        for number, fields in enumerate(entries, 1):
            name = str(fields.get("name") or "").strip()
            label = f"{noun} {name or f'number {number}'}"
            try:
                if label in done:
                    raise Invalid("it is given twice.")
                if name in table.masked:
                    change(tx, name, fields | {"name": name})
                    done[label] = f"Updated {label}."
                else:
                    add(tx, fields)
                    done[label] = f"Added {label}."
            except Refused as refusal:
                raise type(refusal)(f"Nothing was applied. In {label}: {refusal}") from None
    if len(masters := [agent["name"] for agent in agents if _says_master(agent)]) > 1:
        raise Invalid(f"Nothing was applied. Only one agent can be the master, not {' and '.join(masters)}.")
    return list(done.values())


def _says_master(fields: dict[str, Any]) -> bool:
    return TypeAdapter(bool).validate_python(fields.get("is_master") or False)


def _save_agent(tx: Transaction, agent: Agent) -> None:
    master = tx.store.roster.master
    if agent.is_master and master and master.name != agent.name:
        tx.store.agents.amend(master.name, is_master=False)
    tx.store.agents.save(agent, tx.now)
    reconfigure_agents(tx)
    announce_team(tx)


def _checked_agent(tx: Transaction, agent: Agent) -> Agent:
    if missing := [field for field in tx.gateway.traits_of(agent).needs if not getattr(agent, field)]:
        raise Invalid(f"An agent of type {agent.type} needs: {', '.join(missing)}.")
    if agent.isolation != "none" and not tx.gateway.traits_of(agent).works_anywhere:
        raise Invalid(
            f"An agent of type {agent.type} cannot have isolation: its sessions cannot each have a folder."
        )
    if reserved := [name for name in agent.names if name.lower() in _RESERVED_NAMES]:
        raise Invalid(f"The name {reserved[0]} is reserved.")
    return agent


def _check_names_are_free(tx: Transaction, agent: Agent, *, ignoring: list[str]) -> None:
    for name in agent.names:
        if (other := tx.store.roster.find(name)) and other.name not in ignoring:
            raise Conflict(f"The name {name} is taken by the agent {other.name}.")


def _checked_channel(
    tx: Transaction, fields: dict[str, Any], settings_types: SettingsTypes
) -> ChannelSettings:
    settings_type = settings_types(validated(ChannelSettings, fields).type)
    channel = validated(settings_type, fields)
    for other in tx.store.channels.masked.values():
        rival = (
            other.name != channel.name and other.type == channel.type and other.enabled and channel.enabled
        )
        if rival and settings_type.model_validate(other.model_dump()).account == channel.account:
            raise Conflict(f"The channel {other.name} already connects as {channel.account}.")
    return channel


def _changed(table: SettingsTable[Any], noun: str, name: str, changes: dict[str, Any]) -> dict[str, Any]:
    _require(table, noun, name)
    if changes.get("name", name) != name:
        raise Invalid(f"The {noun} {name} cannot be renamed.")
    # A client that sends back what it read sends the mask, and means the secret to stay.
    return table.revealed(name) | {field: value for field, value in changes.items() if value != MASK}


def _require(table: SettingsTable[Any], noun: str, name: str) -> None:
    if name not in table.masked:
        raise NotFound(f"There is no {noun} called {name[:80]!r}.")

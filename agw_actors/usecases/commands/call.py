"""One use of a command, and the checks that commands share."""

import re

from agw_actors.domain import texts
from agw_actors.domain.commands import Command
from agw_actors.domain.errors import Refused
from agw_actors.domain.messages import Chat, Inbound, Message, storable
from agw_actors.domain.rooms import room_id_of
from agw_actors.domain.tasks import Task, Wish
from agw_actors.domain.team import Agent
from agw_actors.usecases.requests import Request
from agw_actors.usecases.rooms import find_message
from agw_actors.usecases.tasks import tasks_for
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import say

_BETWEEN_NAMES = re.compile(r"[\s,，、]+")


class Call:
    def __init__(
        self, tx: Transaction, request: Request, command: Command, argument: str, inbound: Inbound
    ) -> None:
        self.tx = tx
        self.request = request
        self.room = request.room
        self.command = command
        self.argument = argument
        self.inbound = inbound
        self.language = tx.language(request.room)
        self.by_owner = tx.standing(request.asker) == "owner"

    @property
    def quoted(self) -> Message | None:
        chat = self.request.asker.chat
        return find_message(self.tx, chat.channel, self.inbound.quoted_id) if chat else None

    def say(self, text: str, *, heard: bool = False) -> None:
        say(self.tx, self.request, text, heard=heard)

    def reply(self, phrase: texts.Phrase, /, **values: object) -> None:
        self.say(phrase(self.language, **values))

    def usage(self) -> Refused:
        return texts.USAGE.refusal(usage=self.command.usage(self.language))

    def named_agents(self) -> list[Agent]:
        roster = self.tx.store.roster
        agents = {}
        for typed in filter(None, _BETWEEN_NAMES.split(self.argument)):
            if (agent := roster.find(typed)) is None:
                known = ", ".join(roster.agents) or texts.NONE(self.language)
                raise texts.UNKNOWN_AGENT.refusal(typed=typed[:40], agents=known)
            agents[agent.name] = agent
        return list(agents.values())

    def agent_and_text(self) -> tuple[Agent, str]:
        """For an argument that starts with an agent's name, with or without the @. The text may be empty."""
        roster = self.tx.store.roster
        typed = self.argument if self.argument.startswith(("@", "＠")) else f"@{self.argument}"
        name = next(iter(roster.finder.mentions(typed)), None)
        if name is None or name.start:
            raise self.usage()
        return roster.agents[name.name], typed[name.end :].lstrip(":：,，").strip()

    def wish(self, text: str) -> Wish:
        """For a command that agents hear: that text, with the message's files."""
        room_id, message_id = self.room.id, self.request.id
        [message] = self.tx.store.messages.heard(room_id, after=message_id - 1, up_to=message_id, limit=1)
        if not (text or message.files):
            raise self.usage()
        return Wish(self.request.asker, storable(text), message.files)

    def rooms_within_reach(self) -> set[str]:
        """This room and chat, and the tasks that the sender may follow."""
        asker = self.request.asker
        rooms = {self.room.id, *(task.id for task in tasks_for(self.tx, asker))}
        return rooms | {room_id_of(asker.home)} if asker.home else rooms

    def task(self) -> Task:
        if (task := self.tx.store.tasks.get(self.room.id)) is None:
            raise texts.NOT_IN_TASK.refusal()
        return task

    def chat_of_owner(self) -> Chat:
        if not self.by_owner:
            raise texts.OWNERS_ONLY.refusal()
        if self.room.chat is None or self.room.chat.channel not in self.tx.store.channels.masked:
            raise texts.CHATS_ONLY.refusal()
        return self.room.chat

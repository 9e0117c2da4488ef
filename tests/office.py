"""A gateway's ledger, board, agents and channels in one process with no Ray, beside a simulated platform."""

import asyncio
import os
import threading

from agw_actors.actors.agent.service import AgentService
from agw_actors.actors.board.service import BoardService
from agw_actors.actors.channel.service import ChannelService
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.actors.ledger.service import Ledger
from agw_actors.channels.registry import settings_type_of
from agw_actors.domain.messages import Chat
from agw_actors.domain.rooms import room_id_of
from agw_actors.settings.config import Config, ConfigFile
from agw_actors.settings.home import Home
from agw_actors.settings.machine import Machine
from agw_actors.store.messages import NEWEST, page_before
from agw_actors.usecases import team, views
from tests.gateway import eventually

OWNER, CHAT = "ou_owner", "oc_group"


async def until(check):
    """`eventually`, for a test whose own loop must go on meanwhile."""
    return await asyncio.to_thread(eventually, check)


class Office:
    def __init__(self, folder, platform, transcribe=None, **limits):
        self.platform = platform
        self._transcribe = transcribe
        self._home = Home(folder)
        self._config = Config(limits=limits)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._tasks = {}

    def __enter__(self):
        self._home.create()
        self._thread.start()
        self.ledger = Ledger(ConfigFile(self._home), self._config)
        self.client = LedgerClient(self.ledger)
        self._serve("board", BoardService(self.client, _ignore))
        return self

    def __exit__(self, *_):
        async def close():
            others = asyncio.all_tasks() - {asyncio.current_task()}
            for task in others:
                task.cancel()
            await asyncio.gather(*others, return_exceptions=True)
            await self.ledger.close()

        self.wait(close())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def wait(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(60)

    def run(self, use_case, *arguments):
        return self.wait(self.client.run(use_case, *arguments))

    def add_agent(self, name, **settings):
        self.run(team.add_agent, {"name": name, **settings})
        self._serve(name, AgentService(name, self.client, Machine(self._home, os.environ), _ignore))
        eventually(lambda: self.run(lambda tx: tx.agent_status(name).state) == "online")

    def add_channel(self, name="feishu", app=None, state="connected", **settings):
        app = app or self.platform.app
        fields = {"app_id": app.app_id, "app_secret": app.app_secret, "domain": self.platform.url}
        self.connect(name, state, **fields | {"type": "feishu", "owners": [OWNER]} | settings)

    def connect(self, name, state="connected", **settings):
        self.run(team.add_channel, {"name": name, **settings}, settings_type_of)
        self.start_channel(name)
        eventually(lambda: self.channel(name).status.state == state)

    def has_received(self, message_id):
        return self.run(lambda tx: any(each.id.endswith(message_id) for each in tx.store.receipts))

    def change_channel(self, name="feishu", **changes):
        self.run(team.change_channel, name, changes, settings_type_of)

    def start_channel(self, name="feishu"):
        self._serve(name, ChannelService(name, self.client, _ignore, self._transcribe))

    def crash_channel(self, name="feishu"):
        self._tasks[name].cancel()
        eventually(lambda: not self.platform.open_connections())

    def channel(self, name="feishu"):
        return next(view for view in self.run(views.overview).channels if view.settings.name == name)

    def say(self, text, sender=OWNER, chat=CHAT, **how):
        return self.acknowledged(self.platform.say(chat, sender, text, **how))

    def acknowledged(self, event_id):
        eventually(lambda: self.platform.acks(event_id))
        return event_id

    def shown(self, check, chat=CHAT):
        """Waits for the first of the bot's messages that passes."""
        return eventually(lambda: next(filter(check, self.platform.answers(chat)), None))

    def answers(self, chat=CHAT):
        """What the bot has posted once all is done, less places in the queue, which depend on timing."""

        def at_rest():
            now = self.run(views.overview)
            return not any([a.running + a.queued for a in now.agents] + [c.unsent for c in now.channels])

        eventually(at_rest)
        return [seen for seen in self.platform.answers(chat) if not seen.text.endswith("in the queue.")]

    def transcript(self, chat=CHAT):
        return self.wait(self.client.read(page_before, room_id_of(Chat("feishu", chat)), NEWEST, 1_000))

    def _serve(self, name, service):
        self._tasks[name] = asyncio.run_coroutine_threadsafe(service.serve(), self._loop)


def _ignore(_state):
    pass

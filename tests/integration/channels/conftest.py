import asyncio
import contextlib

import pytest

from agw_actors.actors.channel import connection, drafting
from agw_actors.channels.feishu import FeishuChannel, FeishuSettings
from tests.office import CHAT, OWNER, Office
from tests.simulators.feishu import FeishuSimulator
from tests.simulators.model import ScriptedModel


class Inbox:
    def __init__(self):
        self.received = []
        self.noticed = []
        self.statuses = []
        self.kept = {}
        self.failures = 0
        self.open = asyncio.Event()
        self.open.set()

    @property
    def state(self):
        return self.statuses[-1].state if self.statuses else None

    @property
    def texts(self):
        return [inbound.text for inbound in self.received]

    async def receive(self, inbound):
        self.received.append(inbound)
        await self.open.wait()
        if self.failures:
            self.failures -= 1
            raise OSError("the disk is full")

    async def notice(self, happening):
        self.noticed.append(happening)
        return ""

    async def bookmarks(self):
        return dict(self.kept)

    async def bookmark(self, name, value):
        self.kept[name] = value

    def report(self, status):
        self.statuses.append(status)


@pytest.fixture
def feishu():
    with FeishuSimulator(redelivery_gaps=(0.05,) * 4) as simulator:
        yield simulator


@pytest.fixture
def new_channel(feishu):
    def make(app=feishu.app, **changes):
        fields = {"app_id": app.app_id, "app_secret": app.app_secret, "domain": feishu.url} | changes
        return FeishuChannel(FeishuSettings(name="team", type="feishu", **fields))

    return make


@pytest.fixture
def channel(new_channel):
    return new_channel()


@pytest.fixture
async def listen(feishu):
    """Starts a channel listening, and returns its inbox, whose `task` is the listening."""
    tasks = []

    def start(channel):
        inbox = Inbox()
        inbox.task = asyncio.create_task(channel.listen(inbox))
        tasks.append(inbox.task)
        return inbox

    yield start
    for task in tasks:
        task.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await task


@pytest.fixture
def model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def transcribe():
    return None


@pytest.fixture
def office(tmp_path, feishu, model, transcribe, monkeypatch):
    """The whole way from a member's message to what they see, with `lead` and `coder` on the team."""
    monkeypatch.setattr(connection, "VITALS_SECONDS", 0.1)
    monkeypatch.setattr(drafting, "FIRST_PREVIEW_SECONDS", 60)
    monkeypatch.setattr(drafting, "SILENT_SECONDS", 60)
    feishu.names |= {OWNER: "林岚", "ou_member": "周舟", CHAT: "Release team"}
    with Office(tmp_path / "home", feishu, transcribe) as office:
        office.add_agent("lead", type="openai", endpoint=model.url, is_master=True, description="Plans.")
        office.add_agent("coder", type="openai", endpoint=model.url)
        office.add_channel()
        yield office


@pytest.fixture
def drafts(office, monkeypatch):
    """Answers stream, which in `office` alone they never do, however slow the machine."""
    monkeypatch.setattr(drafting, "FIRST_PREVIEW_SECONDS", 0.05)
    monkeypatch.setattr(drafting, "PREVIEW_SECONDS", 0.1)

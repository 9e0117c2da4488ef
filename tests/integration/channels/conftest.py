import asyncio
import contextlib

import pytest

from agw_actors.channels.feishu import FeishuChannel, FeishuSettings
from tests.simulators.feishu import FeishuSimulator


class Inbox:
    def __init__(self):
        self.received = []
        self.statuses = []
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

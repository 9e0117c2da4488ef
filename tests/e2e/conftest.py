"""One real gateway for most tests, with a simulated Feishu and a scripted model."""

import uuid

import pytest

from tests.gateway import Gateway, eventually
from tests.simulators.feishu import FeishuSimulator
from tests.simulators.model import ScriptedModel

OWNER = "ou_owner"


@pytest.fixture(scope="package")
def shared_model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def model(shared_model):
    shared_model.requests.clear()
    shared_model.hang_ups = 0
    yield shared_model
    shared_model.release()


@pytest.fixture(scope="package")
def feishu():
    with FeishuSimulator() as simulator:
        yield simulator


@pytest.fixture(scope="package")
def gateway(tmp_path_factory, shared_model, feishu):
    with Gateway(tmp_path_factory.mktemp("shared") / "home", A_KEY="sk-from-the-environment") as gateway:
        model = {"type": "openai", "endpoint": shared_model.url, "max_parallel": 4}
        agents = [
            {"name": "lead", "is_master": True, **model},
            {"name": "韩素梅", **model},
            {"name": "仙飘飘", **model},
            {"name": "休假", "enabled": False, **model},
        ]
        gateway.api("POST", "/api/team", agents=agents)
        gateway.add_feishu(feishu, owners=[OWNER])
        for agent in agents[:3]:
            gateway.wait_for("agents", agent["name"], "online")
        yield gateway


@pytest.fixture
def room(gateway):
    return gateway.new_room()


@pytest.fixture
def new_agent(gateway):
    """Adds agents that last for one test."""
    names = []

    def add(type, state="online", **settings):
        names.append(name := f"temp{uuid.uuid4().hex[:6]}")
        gateway.api("POST", "/api/agents", name=name, type=type, **settings)
        eventually(lambda: gateway.api("GET", f"/api/agents/{name}/config")["status"]["detail"] != "starting")
        gateway.wait_for("agents", name, state)
        return name

    yield add
    for name in names:
        gateway.http.delete(f"/api/agents/{name}")


class Group:
    """A Feishu group of its own for one test."""

    def __init__(self, gateway, feishu):
        self.id = f"oc_{uuid.uuid4().hex}"
        self._gateway, self._feishu = gateway, feishu

    @property
    def room(self):
        def named():
            return [room["id"] for room in self._gateway.api("GET", "/api/rooms") if self.id in room["name"]]

        return eventually(named)[0]

    def say(self, text, sender=OWNER, **how):
        message_id = self._feishu.say(self.id, sender, text, **how)
        eventually(lambda: self._feishu.acks(message_id))
        return message_id

    def share(self, data, **how):
        message_id = self._feishu.share(self.id, OWNER, data, **how)
        eventually(lambda: self._feishu.acks(message_id))

    def answers(self):
        """What the bot has posted, once all work has ended and the outbox is empty."""
        eventually(self._gateway.is_at_rest)
        return self._feishu.answers(self.id)

    def authors(self):
        return sorted(answer.author or "AGW" for answer in self.answers())


@pytest.fixture
def group(gateway, feishu, model):
    return Group(gateway, feishu)

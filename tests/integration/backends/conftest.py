import os

import pytest
from aiohttp import web

from agw_actors.backends.protocol import Host
from agw_actors.domain.team import Agent
from tests.peers.hermes import HermesServer
from tests.peers.nanobot import NanobotServer
from tests.peers.openclaw import OpenClawServer
from tests.peers.opencode import OpenCodeServer
from tests.simulators.model import ScriptedModel, follow_cues


@pytest.fixture(scope="session")
def shared_model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def model(shared_model):
    yield shared_model
    shared_model.release()
    shared_model.requests.clear()
    shared_model.script, shared_model.api_key, shared_model.hang_ups = follow_cues, "", 0


@pytest.fixture(scope="session")
def opencode(shared_model):
    with OpenCodeServer(shared_model) as server:
        yield server


@pytest.fixture(scope="session")
def nanobot(shared_model):
    with NanobotServer(shared_model) as server:
        yield server


@pytest.fixture(scope="session")
def hermes(shared_model):
    with HermesServer(shared_model) as server:
        yield server


@pytest.fixture(scope="session")
def openclaw(shared_model):
    with OpenClawServer(shared_model) as server:
        yield server


@pytest.fixture
async def connect(tmp_path):
    """Makes backends, and closes them after the test."""
    backends = []

    def connect(backend_type, endpoint, **settings):
        agent = Agent(name="tester", type="test", endpoint=endpoint, **settings)
        backends.append(backend_type(agent, Host(tmp_path / "host", dict(os.environ))))
        return backends[-1]

    yield connect
    for backend in backends:
        await backend.close()


@pytest.fixture
async def serve():
    """Serves every route with one handler, and gives the address."""
    runners = []

    async def serve(handler):
        runner = web.ServerRunner(web.Server(handler, handler_cancellation=True), shutdown_timeout=0.01)
        runners.append(runner)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=512).start()
        return f"http://127.0.0.1:{runner.addresses[0][1]}"

    yield serve
    for runner in runners:
        await runner.cleanup()

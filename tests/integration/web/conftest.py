"""The web app on a real port, with a ledger and one agent of its own, for tests that leave a mess."""

import asyncio
import os

import pytest

from agw_actors.actors.agent.link import Machine
from agw_actors.actors.agent.service import AgentService
from agw_actors.domain.events import agent_topic
from agw_actors.settings.address import listen_on
from agw_actors.settings.config import Api
from agw_actors.settings.home import Home
from agw_actors.settings.secrets import SecretsFile
from agw_actors.usecases import team
from serve_app.listener import Listener
from serve_app.web import Web
from tests.gateway import Client, eventually
from tests.office import Office
from tests.ports import free_port
from tests.simulators.model import ScriptedModel


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    home, client = Home(tmp_path_factory.mktemp("site")), Client(free_port())
    with pytest.MonkeyPatch.context() as patch, ScriptedModel() as model:
        patch.setenv("AGW_VOICE__ENABLED", "false")  # Whatever a test sets, nothing may start Ray.
        with Office(home.path, None) as office:
            agent = {"name": "lead", "type": "openai", "endpoint": model.url, "is_master": True}
            office.run(team.add_agent, agent)
            serving = office.wait(_open(office, home, client.port))
            eventually(client.is_healthy)  # By then the ledger has made the keys.
            client.token = SecretsFile(home).gateway_keys()["command_token"]
            client.http.headers["Authorization"] = f"Bearer {client.token}"
            client.api("PUT", "/api/config", name="AGW")  # That reads the environment.
            client.wait_for("agents", "lead", "online")
            client.model = model
            yield client
            assert not serving.done()
            client.http.close()


async def _open(office, home, port):
    lead = AgentService("lead", office.client, Machine(home, os.environ), lambda _: None)

    async def call_actor(name, method, *arguments):
        return await getattr({agent_topic("lead"): lead.console}[name], method)(*arguments)

    listener = Listener(Web(office.client, port, call_actor), listen_on(Api(port=port)))
    return asyncio.gather(lead.serve(), listener.serve())

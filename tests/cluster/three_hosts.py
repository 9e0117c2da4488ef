"""A gateway on three hosts: `head`, `studio` with an agent's files and a web replica, and `spare`."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

from tests.gateway import AGW, Gateway, environment_for, eventually, run_agw
from tests.hosts import SWITCH, network
from tests.simulators.feishu import FeishuSimulator
from tests.simulators.model import ScriptedModel

OWNER = "ou_owner"
WEB_PORT = 9950


class Joined:
    """`agw join` on a host."""

    def __init__(self, host, *flags):
        self.host, self.home = host, host.disk / "node"
        self._flags = flags
        self._output = host.disk / f"{host.name}.out"

    @property
    def output(self):
        return self._output.read_text()

    def start(self, *file):
        with self._output.open("w") as output:
            command = [*self.host.enter, AGW, "join", *file, *self._flags]
            self.process = subprocess.Popen(
                command, stdout=output, stderr=output, env=environment_for(self.home)
            )

    def agw(self, *arguments):
        return run_agw(self.home, *arguments, wrapper=self.host.enter)


def gateway_on(host, *flags, **environment):
    flags = ("--no-dashboard", *flags)
    return Gateway(
        host.disk / f"at-{host.name}", *flags, host=host.address, wrapper=host.enter, **environment
    )


def nodes_of(gateway):
    """The actors of each node that is connected."""
    nodes = gateway.api("GET", "/api/status")["nodes"]
    return {node["name"]: node["actors"] for node in nodes if node["state"] == "connected"}


@contextmanager
def three_hosts(folder):
    with (
        network(folder, head="64m", studio="64m", spare="64m") as (head, studio, spare),
        ScriptedModel(host=SWITCH) as model,
        FeishuSimulator(SWITCH, redelivery_gaps=(1,) * 300) as feishu,
        gateway_on(head, "--head", APP_SECRET=feishu.app_secret) as gateway,
    ):
        web = ("--web", "--host", studio.address, "--port", str(WEB_PORT))
        nodes = {"studio": Joined(studio, "--reserved", *web), "spare": Joined(spare)}
        for node in nodes.values():
            node.host.file("join.json").write_bytes(head.file("at-head/join.json").read_bytes())
            node.start(folder / "join.json")
        eventually(lambda: len(nodes_of(gateway)) == 3, 120)
        studio.file("project").mkdir()
        clerk = f"env PYTHONPATH={Path(__file__).parents[2]} {sys.executable} -m tests.cluster.clerk"
        agents = [
            {"name": "writer", "type": "openai", "endpoint": model.url, "is_master": True},
            {
                "name": "clerk",
                "type": "acp",
                "command": clerk,
                "workspace": f"{folder}/project",
                "node": "Studio",
            },
        ]
        channel = {"name": "feishu", **feishu.settings, "app_secret": "${APP_SECRET}", "owners": [OWNER]}
        gateway.api("POST", "/api/team", agents=agents, channels=[channel])
        for agent in agents:
            gateway.wait_for("agents", agent["name"], "online")
        gateway.wait_for("channels", "feishu", "connected")
        yield SimpleNamespace(head=head, gateway=gateway, model=model, feishu=feishu, **nodes)

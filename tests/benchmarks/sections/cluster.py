"""What a second machine adds to a turn, and how long the loss of one holds work up."""

import time
from statistics import median

from tests.benchmarks.figures import Figure
from tests.benchmarks.stage import Stage
from tests.cluster.three_hosts import nodes_of, three_hosts
from tests.gateway import Client, eventually
from tests.hosts import CAN_MAKE_HOSTS

_TURNS = 60
_PATIENCE = 180


def measure(stage: Stage) -> list[Figure]:
    if not CAN_MAKE_HOSTS:
        stage.say("  Left out: its hosts are made of namespaces, which needs Linux and root.")
        return []
    figures = {}
    with three_hosts(stage.new_folder() / "disk") as cluster:
        gateway, spare = cluster.gateway, cluster.spare.host

        def channel_is_on(host):
            return lambda: cluster.feishu.callers() == [host.address]

        gateway.add_agent("near", "openai", endpoint=cluster.model.url, node="head")
        figures["A turn on the head, p50 (ms)"] = _milliseconds_a_turn(gateway, "near")
        figures["A turn on another node, p50 (ms)"] = _milliseconds_a_turn(gateway, "writer")
        stage.say("  A node is cut off")
        with cluster.head.cut_off_from(spare):
            figures["Node cut off, to its channel on another (s)"] = _seconds_until(
                channel_is_on(cluster.head)
            )
        figures["Network back, to the node's return (s)"] = _seconds_until(
            lambda: "spare" in nodes_of(gateway)
        )
        stage.say("  A node is killed")
        gateway.api("PUT", "/api/channels/feishu", node="spare")
        figures["Moving a channel by its setting (s)"] = _seconds_until(channel_is_on(spare))
        gateway.api("PUT", "/api/channels/feishu", node="")
        spare.power_off()
        figures["Node killed, to its channel on another (s)"] = _seconds_until(channel_is_on(cluster.head))
    return [Figure(label, {"AGW": value}) for label, value in figures.items()]


def _milliseconds_a_turn(gateway: Client, agent: str) -> float:
    room, seconds = gateway.new_room(), []
    with gateway.socket(room) as socket:
        for _ in range(_TURNS):
            began = time.monotonic()
            socket.send("chat", content=f"@{agent} Hello.", task_id=room)
            socket.until("log", sender=agent)
            seconds.append(time.monotonic() - began)
    return 1000 * median(seconds)


def _seconds_until(check) -> float:
    began = time.monotonic()
    eventually(check, _PATIENCE)
    return time.monotonic() - began

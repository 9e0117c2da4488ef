"""Runs one of a cluster's Ray nodes, until it dies or loses the head.

It is a process of its own, because Ray ends a process that has lost its cluster. `ray start` would open a
port for Ray's client server, and `ray.init` cannot keep to a range of ports.
"""

import os
import sys
import time
import traceback
from contextlib import suppress
from ipaddress import ip_address
from typing import Any

import msgspec
from ray._private.node import Node as RayNode
from ray._private.parameter import RayParams
from ray._raylet import GcsClient  # type: ignore[attr-defined]

from agw_actors.domain.errors import Conflict, Refused, Unavailable
from agw_actors.domain.nodes import HEAD, PORTS, Node
from agw_actors.runtime import labels
from agw_actors.runtime.cluster import OBJECT_STORE_BYTES, NodePlan, NodeReport
from agw_actors.runtime.network import FIXED_PORTS
from agw_actors.runtime.processes import VITAL

_LOOK_SECONDS = 1
_CALL_SECONDS = 5
_PATIENCE_SECONDS = 20  # By then the head has given this node up.


def main() -> None:
    plan = msgspec.json.decode(sys.argv[1], type=NodePlan)
    reports = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    with reports:
        try:
            node, needed = _start(plan)
        except Exception as error:
            cause = str(error) if isinstance(error, Refused) else f"Ray did not start: {_gist(error)}"
            reports.write(
                msgspec.json.encode(NodeReport(error=cause, may_pass=isinstance(error, Unavailable)))
            )
            raise
        reports.write(msgspec.json.encode(NodeReport(node.node_id, node.node_ip_address, node.webui_url)))
    heard_at = time.monotonic()
    while _is_whole(node) and time.monotonic() - heard_at < _PATIENCE_SECONDS:
        time.sleep(_LOOK_SECONDS)
        with suppress(Exception):
            if not needed <= {info.node_id.hex() for info in _living(node.get_gcs_client())}:
                return
            heard_at = time.monotonic()


def _start(plan: NodePlan) -> tuple[Any, set[str]]:
    """Gives the node, and the ids of those without which it is of no use."""
    address, needed = plan.address, set()
    if plan.cluster:
        living = _living(GcsClient(address=plan.cluster))
        needed = _check_may_join(plan, living)
        if ip_address(address).is_loopback:  # The other nodes must reach it too.
            address = next(info.node_manager_address for info in living if info.is_head_node)
    first = plan.first_port
    parameters = RayParams(
        gcs_address=plan.cluster,
        node_ip_address=address,
        labels=plan.labels,
        temp_dir=plan.scratch,
        num_cpus=0,  # AGW's actors claim none, and others' work should not come here.
        num_gpus=0,
        object_store_memory=OBJECT_STORE_BYTES,
        include_dashboard=bool(plan.dashboard_port),
        dashboard_host="127.0.0.1",
        dashboard_port=plan.dashboard_port,  # type: ignore[arg-type]
        no_monitor=True,
        gcs_server_port=None if plan.cluster else first,
        node_manager_port=first + 1,
        object_manager_port=first + 2,
        metrics_agent_port=first + 3,
        dashboard_agent_listen_port=0,  # What speaks plain HTTP stays out of the range.
        min_worker_port=first + FIXED_PORTS,
        max_worker_port=first + PORTS - 1,
    )
    node = RayNode(parameters, head=not plan.cluster, shutdown_at_exit=False)
    return node, {node.node_id, *needed}


def _check_may_join(plan: NodePlan, living: list[Any]) -> set[str]:
    name, gateway, version = (plan.labels[label] for label in (labels.NAME, labels.GATEWAY, labels.VERSION))
    if name == HEAD:
        return set()
    nodes: dict[str, tuple[Node, str | None]] = {}
    for info in sorted(living, key=lambda info: info.start_time_ms):
        if node := labels.node_of(
            info.labels, gateway, info.node_id.hex(), info.node_manager_address, alive=True
        ):
            nodes[node.name] = (node, info.labels.get(labels.VERSION))
    if HEAD not in nodes:
        raise Unavailable(f"AGW is not running on the cluster at {plan.cluster}.")
    head, heads_version = nodes[HEAD]
    if heads_version != version:
        raise Conflict(
            f"The head runs AGW {heads_version}, and this machine {version}. Install the same one."
        )
    if name in nodes:
        other = nodes[name][0].address
        if other == plan.address:
            raise Unavailable(f"The cluster still counts on an earlier node {name} of this machine.")
        raise Conflict(f"There is already a node called {name}, at {other}. Choose another --name.")
    return {head.id}


def _is_whole(node: Any) -> bool:
    return not any(kind in VITAL for kind, _ in node.dead_processes())


def _living(client: Any) -> list[Any]:
    return [
        info for info in client.get_all_node_info(timeout=_CALL_SECONDS).values() if info.state == info.ALIVE
    ]


def _gist(error: Exception) -> str:
    return " ".join(str(error).split())[:400]


if __name__ == "__main__":
    try:
        main()
    except Exception:
        traceback.print_exc()
    os._exit(1)  # Ray's threads would hold a tidy exit up. Its processes end with this one.

"""The one place where Ray is started. A plain `ray.init()` would call cloud metadata addresses."""

import logging
import os
import secrets
import site
import socket
import subprocess
import sys
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from agw_actors.domain.errors import Conflict, Unavailable
from agw_actors.domain.nodes import HEAD
from agw_actors.runtime.labels import labels_for
from agw_actors.settings.home import Home
from agw_actors.settings.join_file import JoinFile
from agw_actors.settings.machine import GATEWAY_VARIABLE, OWN_RAY

OBJECT_STORE_BYTES = 200_000_000
_DASHBOARD_PORT = 8265

_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "off",
    # On Linux too, this makes the node's address loopback, and spares a look-up of the route to the internet.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    "RAY_SERVE_RUN_USER_CODE_IN_SEPARATE_THREAD": "0",
    "RAY_SERVE_RUN_ROUTER_IN_SEPARATE_LOOP": "0",
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0",
    # Ray would kill AGW's actors when some other program fills the machine's memory.
    "RAY_memory_monitor_refresh_ms": "0",
    # Together, a third of the cost of each call. The dashboard's view of actors needs neither.
    "RAY_event_stats": "0",
    "RAY_task_events_report_interval_ms": "0",
    # At Ray's 15, every other program would go before the gateway, and before the backends that it starts.
    "RAY_worker_niceness": "0",
    "RAY_DEFAULT_PYTHON_VERSION_MATCH_LEVEL": "minor",
    "RAY_ROTATION_MAX_BYTES": "10000000",
    "RAY_ROTATION_BACKUP_COUNT": "2",
}
# A node is given up after four missed checks: 4 s if its processes are dead, and 16 s if it is cut off.
_HEALTH_CHECKS = {
    "RAY_health_check_period_ms": "1000",
    "RAY_health_check_timeout_ms": "3000",
    "RAY_health_check_failure_threshold": "4",
}


class Seat(Struct, frozen=True):
    """This machine's part in a cluster."""

    joining: JoinFile
    address: str
    first_port: int


class NodePlan(Struct, frozen=True):
    cluster: str | None  # None starts one.
    address: str
    first_port: int
    labels: dict[str, str]
    scratch: str
    dashboard_port: int | None = None


class NodeReport(Struct, frozen=True):
    id: str = ""
    address: str = ""
    dashboard: str | None = None
    error: str = ""
    may_pass: bool = False


def start_ray(home: Home, scratch: Path, seat: Seat | None, *, dashboard: bool) -> str | None:
    """Starts the gateway's node, and gives its dashboard's address. With no seat, it is on loopback."""
    if "ray" in sys.modules:
        raise RuntimeError(
            "Ray reads its settings when it is imported, so it must not be imported before this."
        )
    prepare_environment(home, seat)
    port = _free_port(_DASHBOARD_PORT)
    options: dict[str, Any]
    if seat is None:
        options = {
            "address": "local",
            "include_dashboard": dashboard,
            "dashboard_host": "127.0.0.1",
            "dashboard_port": port,
            "num_gpus": 0,
            "object_store_memory": OBJECT_STORE_BYTES,
            "labels": labels_for(HEAD, OWN_RAY),
        }
    else:
        joining = seat.joining
        cluster, labels = None if joining.keys else joining.address, labels_for(HEAD, joining.gateway)
        plan = NodePlan(
            cluster, seat.address, seat.first_port, labels, str(scratch), port if dashboard else None
        )
        options = {"address": joining.address, "_node_ip_address": start_node(home, plan)[1].address}

    import ray

    context = ray.init(
        namespace=os.environ[GATEWAY_VARIABLE],
        log_to_driver=False,
        logging_level=logging.ERROR,
        _temp_dir=str(scratch),
        **options,
    )
    return f"http://{context.dashboard_url}" if context.dashboard_url else None


def prepare_environment(home: Home, seat: Seat | None) -> None:
    """Of this process, from which Ray's inherit it."""
    if seat and not seat.joining.keys:
        # Somebody else's cluster, whose token and certificates are the user's.
        file = Path(os.environ.pop("RAY_AUTH_TOKEN_PATH", "") or Path.home() / ".ray/auth_token")
        token = os.environ.get("RAY_AUTH_TOKEN") or (file.is_file() and file.read_text().strip())
        _write_token(home, token or secrets.token_hex(32))  # A cluster that has none ignores it.
    else:
        for name in [name for name in os.environ if name.startswith("RAY_")]:
            del os.environ[name]  # They were meant for some other cluster.
        # Even on one machine, a Serve replica opens a port on all interfaces. Only the token guards it.
        os.environ["RAY_AUTH_MODE"] = "token"
    if seat and (keys := seat.joining.keys):
        from agw_actors.runtime.certificates import issue

        os.environ.update(_HEALTH_CHECKS | issue(keys, seat.address, home.ray))
        _write_token(home, keys.token)
    was_shared = home.ray / "token-was-shared"
    if seat:
        was_shared.touch()
    elif was_shared.exists() or not home.ray_token.exists():
        _write_token(home, secrets.token_hex(32))
        was_shared.unlink(missing_ok=True)
    os.environ.update(_ENVIRONMENT, PYTHONUSERBASE=site.getuserbase(), HOME=str(home.ray))
    os.environ[GATEWAY_VARIABLE] = seat.joining.gateway if seat else OWN_RAY
    # Finding this file in its home, Ray takes the cluster's kind for known and asks no cloud about it.
    if not (bootstrap := home.ray / "ray_bootstrap_config.yaml").exists():
        bootstrap.write_text("{}")
    os.chdir(home.ray)  # Ray puts the working directory on every actor's import path.


def start_node(home: Home, plan: NodePlan) -> tuple[subprocess.Popen[bytes], NodeReport]:
    """Raises `Unavailable` if it may work later."""
    log = home.logs / "node.log"
    command = [
        sys.executable,
        "-P",
        "-m",
        "agw_actors.runtime.node_process",
        msgspec.json.encode(plan).decode(),
    ]
    with log.open("w") as output:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=output, start_new_session=True
        )
    assert process.stdout
    with process.stdout:
        written = process.stdout.read()
    if not written:
        raise Unavailable(f"Ray did not start. {log} says why.")
    report = msgspec.json.decode(written, type=NodeReport)
    if report.error:
        raise (Unavailable if report.may_pass else Conflict)(report.error)
    return process, report


def _write_token(home: Home, token: str) -> None:
    home.ray_token.touch(0o600)
    home.ray_token.write_text(token)


def _free_port(preferred: int) -> int:
    with socket.socket() as probe:
        try:
            probe.bind(("127.0.0.1", preferred))
        except OSError:
            probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])

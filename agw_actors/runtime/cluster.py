"""The one place where Ray is started. A plain `ray.init()` would call cloud metadata addresses."""

import logging
import os
import secrets
import site
import socket
import sys
from pathlib import Path

from agw_actors.settings.home import Home

_DASHBOARD_PORT = 8265
_OBJECT_STORE_BYTES = 200_000_000

_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "off",
    # On Linux too, this makes the node's address loopback, and spares a look-up of the route to the internet.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # Each Serve replica opens a gRPC port on all interfaces, and only the token guards it.
    "RAY_AUTH_MODE": "token",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    "RAY_SERVE_RUN_USER_CODE_IN_SEPARATE_THREAD": "0",
    "RAY_SERVE_RUN_ROUTER_IN_SEPARATE_LOOP": "0",
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0",
    # Ray would kill AGW's actors when some other program fills the machine's memory.
    "RAY_memory_monitor_refresh_ms": "0",
    "RAY_ROTATION_MAX_BYTES": "10000000",
    "RAY_ROTATION_BACKUP_COUNT": "2",
}


def start_ray(home: Home, scratch: Path, *, dashboard: bool) -> str | None:
    """Starts a private Ray on this machine, and returns its dashboard's address."""
    if "ray" in sys.modules:
        raise RuntimeError(
            "Ray reads its settings when it is imported, so it must not be imported before this."
        )
    for name in [name for name in os.environ if name.startswith("RAY_")]:
        del os.environ[name]  # They were meant for some other cluster.
    os.environ.update(_ENVIRONMENT, PYTHONUSERBASE=site.getuserbase(), HOME=str(home.ray))
    # Finding this file in its home, Ray takes the cluster's kind for known and asks no cloud about it.
    (home.ray / "ray_bootstrap_config.yaml").write_text("{}")
    if not home.ray_token.exists():
        home.ray_token.touch(0o600)
        home.ray_token.write_text(secrets.token_hex(32))
    os.chdir(home.ray)  # Ray puts the working directory on every actor's import path.

    import ray

    context = ray.init(
        address="local",
        namespace="agw",
        include_dashboard=dashboard,
        dashboard_host="127.0.0.1",
        dashboard_port=_free_port(_DASHBOARD_PORT),
        num_gpus=0,
        object_store_memory=_OBJECT_STORE_BYTES,
        log_to_driver=False,
        logging_level=logging.ERROR,
        _temp_dir=str(scratch),
    )
    return f"http://{context.dashboard_url}" if context.dashboard_url else None


def _free_port(preferred: int) -> int:
    with socket.socket() as probe:
        try:
            probe.bind(("127.0.0.1", preferred))
        except OSError:
            probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])

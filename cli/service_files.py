"""What systemd and launchd are told about a home's gateway."""

import getpass
import json
import os
import plistlib
import sys
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from agw_actors.settings.home import Home
from cli.main import AGW
from cli.options import DEFAULT_HOME

Command = tuple[str, ...]

_UNIT = """\
[Unit]
Description=AGW (Agent Gateway)
After=network-online.target

[Service]
ExecStart={start}
ExecStop=-{stop}
Environment={path} PYTHONUNBUFFERED=1
EnvironmentFile=-{variables}
Restart=on-failure
RestartSec=5
# What has not finished by then is stopped, and goes on at the next start.
TimeoutStopSec=90
KillMode=mixed
# An agent's command that runs out of memory is no reason to stop the gateway.
OOMPolicy=continue
LimitNOFILE=65536

[Install]
WantedBy={target}
"""


@dataclass(frozen=True, kw_only=True)
class Service:
    path: Path
    text: str
    about_variables: str
    log: str
    probe: Command
    enable: tuple[Command, ...]
    linger: Command = ()
    start: Command
    disable: Command


def service_for(home: Home, search_path: str) -> Service:
    name = "agw" if home == Home.at(DEFAULT_HOME) else f"agw-{sha256(bytes(home.path)).hexdigest()[:8]}"
    return (launchd_agent if sys.platform == "darwin" else systemd_unit)(name, home, search_path)


def systemd_unit(name: str, home: Home, search_path: str) -> Service:
    is_root, variables = os.geteuid() == 0, home.path / "service.env"
    scope = () if is_root else ("--user",)
    own_units = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd/user"
    systemctl = ("systemctl", *scope)
    return Service(
        path=(Path("/etc/systemd/system") if is_root else own_units) / f"{name}.service",
        text=_UNIT.format(
            start=_command_line("up", "--home", str(home.path)),
            stop=_command_line("down", "--drain", "--home", str(home.path)),
            path=_quoted(f"PATH={search_path}"),
            variables=str(variables).replace("%", "%%"),
            target="multi-user.target" if is_root else "default.target",
        ),
        about_variables=f"It has your PATH, and none of your other variables. Put those in {variables}.",
        log=" ".join(("journalctl", *scope, "--unit", name)),
        probe=(*systemctl, "show-environment"),
        enable=((*systemctl, "daemon-reload"), (*systemctl, "enable", name)),
        linger=() if is_root else ("loginctl", "--no-ask-password", "enable-linger", getpass.getuser()),
        start=(*systemctl, "start", name),
        disable=(*systemctl, "disable", "--now", name),
    )


def launchd_agent(name: str, home: Home, search_path: str) -> Service:
    path, log = Path.home() / "Library/LaunchAgents" / f"{name}.plist", home.logs / "up.log"
    domain = f"gui/{os.getuid()}"
    job = {
        "Label": name,
        "ProgramArguments": [*AGW, "up", "--home", str(home.path)],
        "EnvironmentVariables": {"PATH": search_path, "PYTHONUNBUFFERED": "1"},
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},  # So `agw down` is obeyed.
        "StandardOutPath": str(log),
        "StandardErrorPath": str(log),
        "SoftResourceLimits": {"NumberOfFiles": 10_240},
    }
    return Service(
        path=path,
        text=plistlib.dumps(job).decode(),
        about_variables="It has your PATH, and none of your other variables. Add those to that file.",
        log=f"tail {log}",
        probe=("launchctl", "print", domain),
        enable=(("launchctl", "enable", f"{domain}/{name}"),),
        start=("launchctl", "bootstrap", domain, str(path)),
        disable=("launchctl", "bootout", f"{domain}/{name}"),
    )


def _command_line(*arguments: str) -> str:
    return " ".join(_quoted(word).replace("$", "$$") for word in (*AGW, *arguments))


def _quoted(word: str) -> str:
    """systemd reads JSON's escapes, and expands `%`."""
    return json.dumps(word, ensure_ascii=False).replace("%", "%%")

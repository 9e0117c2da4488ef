"""A joined machine's life: it stays in the cluster, and comes back after each loss of it."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from agw_actors.domain.errors import Refused, Unavailable
from agw_actors.runtime.cluster import NodePlan, Seat, prepare_environment, start_node
from agw_actors.runtime.labels import labels_for
from agw_actors.runtime.network import address_towards, check_keys, check_ports, own_address
from agw_actors.runtime.processes import Offspring
from agw_actors.settings.address import listen_on, url_of
from agw_actors.settings.config import Api
from agw_actors.settings.home import Home
from agw_actors.settings.join_file import JoinFile
from agw_actors.settings.machine import NODE_VARIABLE
from agw_actors.settings.running import Running, exclusive_use
from cli.exit_codes import Exit
from cli.foreground import LOCK_SECONDS, leave, on_stop_signals, say

_RETRY_SECONDS = 1
_RECORD_SECONDS = 5


class Membership:
    def __init__(self, home: Home, name: str, *, reserved: bool, api: Api | None) -> None:
        self._home = home
        self._name = name
        self._reserved = reserved
        self._api = api
        self._environment = dict(os.environ)
        self._said = ""

    def run(self, file: Path, address: str | None, first_port: int) -> NoReturn:
        with exclusive_use(self._home, LOCK_SECONDS):
            self._joining = JoinFile.read(file)
            self._offspring = Offspring(self._home)
            self._offspring.end()
            self._check(address, first_port)
            self._record(ready=False)
            on_stop_signals(lambda: leave(self._offspring, Exit.DONE))
            say("Whoever has the join file, or a machine of the cluster, can run any code on this one.")
            if file != self._home.joined_file:
                self._joining.write(self._home.joined_file)
                say(f"It is now kept in {self._home.joined_file}. Delete {file}, where agents could read it.")
            while True:
                try:
                    self._stay(address, first_port)
                except Unavailable as passing:
                    self._tell(f"{passing} Trying again.")
                except Refused as refusal:
                    print(f"Error: {refusal}", file=sys.stderr)
                    leave(self._offspring, Exit.FAILED)
                self._offspring.end()  # The agents' programs too: their work may go on elsewhere.
                time.sleep(_RETRY_SECONDS)

    def _check(self, address: str | None, first_port: int) -> None:
        check_ports(first_port)
        if address:
            own_address(address, "")
        if self._api:
            listen_on(self._api).close()

    def _stay(self, address: str | None, first_port: int) -> NoReturn:
        node = self._join(Seat(self._joining, address or address_towards(self._joining.address), first_port))
        web = f" The page is at {url_of(self._api)}." if self._api else ""
        self._tell(f"This machine has joined {self._joining.address} as {self._name}.{web}")
        while node.returncode is None:
            self._offspring.record()
            with suppress(subprocess.TimeoutExpired):
                node.wait(_RECORD_SECONDS)
        raise Unavailable("The cluster is lost.")

    def _join(self, seat: Seat) -> subprocess.Popen[bytes]:
        joining = seat.joining
        os.environ.update(self._environment)
        prepare_environment(self._home, seat)
        if joining.keys:
            check_keys(joining.address)
        api = self._api and self._api.model_dump(include={"host", "port"})
        described = {"home": str(self._home.path), "environment": self._environment, "api": api}
        os.environ[NODE_VARIABLE] = json.dumps(described)
        labels = labels_for(self._name, joining.gateway, reserved=self._reserved, serves_web=bool(api))
        plan = NodePlan(joining.address, seat.address, seat.first_port, labels, str(self._offspring.begin()))
        return start_node(self._home, plan)[0]

    def _tell(self, line: str) -> None:
        if line != self._said:
            say(line)
            self._record(ready=True)
        self._said = line

    def _record(self, *, ready: bool) -> None:
        with suppress(OSError):  # A full disk must not take the node out.
            Running(os.getpid(), self._joining.address, ready, self._name).record(self._home)

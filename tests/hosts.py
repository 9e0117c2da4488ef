"""Machines made of namespaces. Each has its own address, and a disk that no other can see. It needs root."""

import ctypes
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil

from tests.gateway import eventually, is_running

CAN_MAKE_HOSTS = sys.platform == "linux" and os.geteuid() == 0
SWITCH = "10.77.0.1"  # Where the test and its simulators are.

_NEW_NETWORK = 0x40000000
_NOBODY = "02:00:00:00:00:99"


def _run(*command):
    return subprocess.check_output(command, text=True)


@contextmanager
def network(folder, **disks):
    """Gives a host for each keyword, with a disk of that size at `folder`.

    Meanwhile this thread, and all that it starts, is in a network that has only those hosts.
    """
    libc = ctypes.CDLL(None)
    with Path("/proc/thread-self/ns/net").open() as outside, ExitStack() as stack:
        assert libc.unshare(_NEW_NETWORK) == 0, "Namespaces need root."
        stack.callback(libc.setns, outside.fileno(), _NEW_NETWORK)
        for command in ("link add switch type bridge", f"addr add {SWITCH}/24 dev switch"):
            _run("ip", *command.split())
        for link in ("lo", "switch"):
            _run("ip", "link", "set", link, "up")
        yield [
            stack.enter_context(Host(name, f"10.77.0.{number}", folder, size))
            for number, (name, size) in enumerate(disks.items(), 11)
        ]


class Host:
    def __init__(self, name, address, disk, size):
        self.name, self.address, self.disk = name, address, disk
        self._size = size

    def __enter__(self):
        self.disk.mkdir(exist_ok=True)
        self._anchor = subprocess.Popen(
            ["unshare", "--net", "--mount", "--uts", "sh", "-c", "echo; read nothing"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._anchor.stdout.readline()
        pid = str(self._anchor.pid)
        self.enter = ["nsenter", "--target", pid, "--net", "--mount", "--uts"]
        _run(
            "ip",
            "link",
            "add",
            self.name,
            "up",
            "master",
            "switch",
            "type",
            "veth",
            "peer",
            "eth0",
            "netns",
            pid,
        )
        self.sh(
            f"ip link set lo up && ip addr add {self.address}/24 dev eth0 && ip link set eth0 up"
            f" && hostname {self.name} && mount -t tmpfs -o size={self._size} disk {self.disk}"
        )
        return self

    def __exit__(self, *_):
        self.power_off()
        self._anchor.communicate()

    def sh(self, script):
        return _run(*self.enter, "sh", "-c", script)

    def file(self, name):
        """The test's way to what is on its disk."""
        return Path(f"/proc/{self._anchor.pid}/root{self.disk}/{name}")

    def processes(self):
        """All that runs on it, whoever the parent is."""
        own = _network_of(self._anchor.pid)
        found = (process for process in psutil.process_iter() if _network_of(process.pid) == own)
        return [process for process in found if process.pid != self._anchor.pid and is_running(process)]

    def power_off(self):
        def kill_all():
            try:
                return not [process.kill() for process in self.processes()]
            except psutil.NoSuchProcess:
                return False

        eventually(kill_all)

    @contextmanager
    def cut_off_from(self, *others):
        """Packets vanish, and no connection is refused or reset. Both sides still reach the switch."""
        pairs = [pair for other in others for pair in ((self, other), (other, self))]
        for one, other in pairs:
            one.sh(f"ip neigh replace {other.address} lladdr {_NOBODY} nud permanent dev eth0")
        yield
        for one, other in pairs:
            one.sh(f"ip neigh del {other.address} dev eth0")


def _network_of(pid):
    try:
        return os.readlink(f"/proc/{pid}/ns/net")  # noqa: PTH115 - It is no path.
    except OSError:
        return None

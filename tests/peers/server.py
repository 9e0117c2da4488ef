"""What the agent programs that serve on a port have in common."""

import os
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil

from tests.ports import free_port
from tests.simulators.model import ScriptedModel

TOOLS = Path(__file__).parents[2] / ".tools"
_START_SECONDS = 120


class PeerServer:
    """A real program on a scripted model, inside a temporary home."""

    program: Path

    def __init__(self, model: ScriptedModel) -> None:
        self.model = model
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self._folder = tempfile.TemporaryDirectory(prefix=f"agw-{self.program.name}-")
        self.home = Path(self._folder.name).resolve()
        self.workspace = self.home / "workspace"
        self.workspace.mkdir()
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_) -> None:
        self.kill()
        self._folder.cleanup()

    def configure(self) -> tuple[list[str | Path], dict[str, str]]:
        """Writes its configuration, and gives its command line and variables."""
        raise NotImplementedError

    def is_ready(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def start(self) -> None:
        """Returns once it answers. After `kill()`, it comes back with the same port and sessions."""
        if not self.program.exists():
            raise FileNotFoundError(f"{self.program} is not installed; `make install-all` installs it")
        command, variables = self.configure()
        output = self.home / "output.log"
        with output.open("ab") as log:
            self._process = subprocess.Popen(
                command,
                cwd=self.workspace,
                env={
                    "HOME": str(self.home),
                    "TMPDIR": str(self.home),
                    "PATH": os.environ["PATH"],
                    **variables,
                },
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        deadline = time.monotonic() + _START_SECONDS
        while not self.is_ready():
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{self.program.name} did not start:\n{output.read_text()}")
            time.sleep(0.1)

    def kill(self) -> None:
        """SIGKILL, to its shells as well: they have process groups of their own."""
        process, self._process = self._process, None
        if process is None or process.poll() is not None:
            return
        server = psutil.Process(process.pid)
        server.suspend()  # So that it starts no child after they are listed.
        for member in (*server.children(recursive=True), server):
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()

"""What all sections share: the one scripted model, temporary folders and the progress lines."""

import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace

from tests.benchmarks.processes import REPOSITORY, kill_children, running


@dataclass(frozen=True)
class Stage:
    model_url: str
    folder: Path
    began: float = field(default_factory=time.monotonic)

    @property
    def model(self) -> SimpleNamespace:
        """All that the real programs' fixtures need of a `ScriptedModel`."""
        return SimpleNamespace(url=self.model_url)

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    def say(self, line: str) -> None:
        print(f"[{time.monotonic() - self.began:3.0f} s] {line}", file=sys.stderr)


@contextmanager
def open_stage() -> Iterator[Stage]:
    command = [sys.executable, "-m", "tests.simulators.model", "--benchmark"]
    # Not in /tmp, which may be held in memory, where a durable commit costs nothing.
    with tempfile.TemporaryDirectory(prefix="bench-", dir="/var/tmp") as name:
        try:
            with running(command, Path(name), PYTHONPATH=str(REPOSITORY)) as model:
                model.wait_until(lambda: model.output.endswith("/v1\n"))
                yield Stage(model.output.split()[-1], Path(name))
        finally:
            kill_children()  # Ctrl+C can come while a program is being started or ended.

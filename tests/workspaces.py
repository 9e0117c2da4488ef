"""Workspaces for Guardian's tests: filling one, damaging it at random, and seeing all that it holds."""

import os
import shutil
import signal
import stat
import subprocess
import sys
from pathlib import Path

import agw_actors.guardian
from agw_actors.guardian.places import Places
from agw_actors.guardian.tools import Guardian

_GUARDIAN = str(Path(agw_actors.guardian.__file__).parent)
NAMES = ("a", "a.txt", "b", "with space", "报告.md", "-rf", "line\nbreak")


def fill(root: Path, files: dict[str, str | bytes]) -> Path:
    root.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def guardian_in(folder: Path, **variables: str) -> Guardian:
    """With a home, a project and a system of its own."""
    home, project = fill(folder / "home", {}), fill(folder / "project", {})
    return Guardian(Places(home, project, variables, "linux", folder / "disk"))


def picture(root: Path) -> dict[str, tuple]:
    """Each path's kind, mode and content."""
    found = {}
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if name not in (".agentops", ".git")]
        for path in (Path(folder, name) for name in folders + files):
            mode = stat.S_IMODE(path.lstat().st_mode)
            if path.is_symlink():
                state = ("link", os.readlink(path))  # noqa: PTH115
            else:
                state = ("folder", mode) if path.is_dir() else ("file", mode, path.read_bytes())
            found[str(path.relative_to(root))] = state
    return found


def scramble(root: Path, random, steps: int) -> None:
    """Makes, edits, removes and replaces files, links and folders."""
    for _ in range(steps):
        folders = [
            root,
            *(root / name for name, state in sorted(picture(root).items()) if state[0] == "folder"),
        ]
        path = random.choice(folders) / random.choice(NAMES)
        step = random.choice(("file", "file", "file", "folder", "folder", "link", "remove", "mode"))
        if step == "mode":
            if path.exists() and not path.is_symlink():
                path.chmod(random.choice((0o700, 0o755, 0o750) if path.is_dir() else (0o400, 0o644, 0o755)))
            continue
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)
        if step == "file":
            path.write_bytes(
                random.choice((b"", b"a\r\nb", b"same\n", random.randbytes(random.randint(1, 9000))))
            )
        elif step == "folder":
            path.mkdir()
        elif step == "link":
            path.symlink_to(random.choice(("a", "./b/", "/nowhere")))


def killed_at(line: int, work) -> bool:
    """Runs `work` in a process that gets SIGKILL at that line of Guardian's. False if it finished first."""
    if pid := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        assert status in (0, -signal.SIGKILL)
        return status != 0

    def count(frame, event, _):
        nonlocal line
        if not frame.f_code.co_filename.startswith(_GUARDIAN):
            return None
        line -= event == "line"
        if line < 0:
            os.kill(os.getpid(), signal.SIGKILL)
        return count

    status = 1
    try:
        sys.settrace(count)
        work()
        status = 0
    finally:
        os._exit(status)


def git(root: Path, *arguments: str, given: bytes | None = None) -> bytes:
    variables = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *arguments]
    return subprocess.run(
        command, cwd=root, env=variables, input=given, check=True, stdout=subprocess.PIPE
    ).stdout

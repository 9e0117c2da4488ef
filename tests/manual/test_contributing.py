"""The commands that CONTRIBUTING.md adds, tried on a copy of the source."""

import re
import shutil
import subprocess
import sys

from tests.manual.pages import ROOT, blocks_in, files_in

PAGE = "CONTRIBUTING.md"
TRY_BOTH = """
import pathlib
from cli.app import command_line
from tests.desk import GROUP, OWNER, Desk

desk = Desk(pathlib.Path("."))
desk.add_channel(owners=[OWNER.id])
print(*desk.replies("/whoami", GROUP))
command_line(["rooms"])(["rooms", "--home", "home"])
"""


def apply(diff, folder):
    for name, hunk in re.findall(r"^--- (.*)\n((?:[ +].*\n)+)", diff, re.MULTILINE):
        lines = hunk.splitlines(keepends=True)
        before = "".join(line[1:] for line in lines if line[0] == " ")
        source = (folder / name).read_text()
        assert source.count(before) == 1, f"{name} has changed, and {PAGE} must follow."
        (folder / name).write_text(source.replace(before, "".join(line[1:] for line in lines)))


def test_the_added_commands_work(tmp_path):
    for package in ("agw_actors", "cli"):
        shutil.copytree(ROOT / package, tmp_path / package)
    for diff in blocks_in(PAGE, "diff"):
        apply(diff, tmp_path)
    for name, content in files_in(PAGE).items():
        (tmp_path / name).write_text(content)
    tried = subprocess.run([sys.executable, "-c", TRY_BOTH], cwd=tmp_path, capture_output=True, text=True)
    assert tried.stdout == "Your id is ou_owner.\nROOM     KIND\ndefault  default\n", tried.stderr

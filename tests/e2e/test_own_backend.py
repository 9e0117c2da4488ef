import re
import subprocess
import sys
from pathlib import Path

from tests.gateway import Gateway

PAGE = Path(__file__).parents[2] / "docs/backends/your-own.md"


def test_the_backend_in_the_manual_installs_and_answers(tmp_path):
    package, site, notes = (tmp_path / name for name in ("agw-notes", "site", "notes"))
    for folder in (package, notes):
        folder.mkdir()
    for name, content in re.findall(r"`([\w.]+)`:\n\n```\w+\n(.*?)```", PAGE.read_text(), re.DOTALL):
        (package / name).write_text(content)
    (notes / "trip.md").write_text("The budget is 12,000.\nWe go by train.\n")
    install = [
        "pip",
        "install",
        "--offline",
        "--no-build-isolation",
        "--python",
        sys.executable,
        "--target",
        site,
    ]
    subprocess.run([sys.executable, "-m", "uv", *install, package], check=True)

    with Gateway(tmp_path / "home", "--no-dashboard", PYTHONPATH=str(site)) as gateway:
        assert (
            "online" in gateway.agw("agent", "add", "notes", "--type", "notes", "--workspace", notes).stdout
        )
        assert gateway.ask("@notes budget") == [("notes", "- trip.md: The budget is 12,000.\n")]

"""Builds the page into the wheel and the sdist, so that installing either needs no Node."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PageHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # `make` keeps a checkout's page up to date.
            return
        build_data["artifacts"].append("/serve_app/page")
        if not Path(self.root, "PKG-INFO").exists():  # An sdist has its page already.
            self._build_page()

    def _build_page(self) -> None:
        npm = shutil.which("npm")
        if npm is None or shutil.which("node") is None:
            self.app.abort("Building AGW from source needs Node 20.19 or newer, with npm, to build its page.")
        source = Path(self.root, "serve_app", "ui")
        subprocess.run([npm, "ci", "--include=dev", "--no-audit", "--no-fund"], cwd=source, check=True)
        # Vite erases the API's types unread, so AGW and Ray need not be installed to generate them.
        subprocess.run([npm, "exec", "--no", "vite", "build"], cwd=source, check=True)

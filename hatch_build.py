"""Builds the web app into the wheel. Without Node the install goes on, and `/` says what is missing."""

import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_OLDEST_NODE = (20, 19)


class WebApp(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # In a checkout, make builds it, and again when its source changes.
            return
        npm = shutil.which("npm")
        if npm is None or _node_version() < _OLDEST_NODE:
            self.app.display_warning("The web app is left out: it needs Node.js 20.19 or later, with npm.")
            return
        # In a copy, so that a checkout's own node_modules is neither trusted nor replaced.
        self._scratch = TemporaryDirectory()
        web = Path(self._scratch.name, "web")
        shutil.copytree(Path(self.root, "web"), web, ignore=shutil.ignore_patterns("node_modules"))
        subprocess.run([npm, "ci", "--omit=dev", "--ignore-scripts"], cwd=web, check=True)
        subprocess.run([npm, "run", "build"], cwd=web, check=True)
        build_data["force_include"][str(web.parent / "api" / "static")] = "api/static"


def _node_version() -> tuple[int, ...]:
    node = shutil.which("node")
    printed = subprocess.run([node, "--version"], capture_output=True, text=True, check=False).stdout if node else ""
    return tuple(map(int, re.findall(r"\d+", printed)))

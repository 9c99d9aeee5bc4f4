"""Compiles the frontend into the wheel, so that only a checkout or a git URL needs Node."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class FrontendHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # `make install` builds it, and again whenever it changes
            return
        npm = shutil.which("npm")
        if npm is None:
            raise RuntimeError("Building Suture needs Node.js 20 or newer: see nodejs.org.")
        for arguments in (["ci", "--include=dev", "--prefer-offline"], ["run", "build"]):
            subprocess.run([npm, *arguments], cwd=Path(self.root, "frontend"), check=True)

"""Says whether the PC's cache holds a build, undamaged. Makes room for it if not."""

from __future__ import annotations

import gzip
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from ansible.plugins.action import ActionBase

BUILDS_KEPT = 8


def is_whole(archive: Path) -> bool:
    try:
        return len(gzip.decompress(archive.read_bytes())) > 0
    except (OSError, EOFError, zlib.error):
        return False


def remove_least_used(cache: Path, name: str) -> None:
    with suppress(FileNotFoundError):  # Another board's task may be doing the same.
        builds = sorted(cache.glob(f"{name}-*.tar.gz"), key=lambda path: path.stat().st_mtime)
        for path in builds[:-BUILDS_KEPT]:
            path.unlink()


class ActionModule(ActionBase):  # type: ignore[misc]
    def run(self, tmp: None = None, task_vars: Any = None) -> dict[str, Any]:
        archive = Path(self._task.args["path"]).expanduser()
        present = is_whole(archive)
        if present:
            with suppress(PermissionError):
                archive.touch()
        else:
            remove_least_used(archive.parent, archive.name.partition("-")[0])
        return {"changed": False, "present": present}

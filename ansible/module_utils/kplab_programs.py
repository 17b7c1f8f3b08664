"""Ends the students' programs, so that nothing writes to their homes during a reset."""

from __future__ import annotations

import os
import re
import signal
import time
from contextlib import suppress
from pathlib import Path

from ansible.module_utils.kplab_snapshot import FIRST_ORDINARY_UID

KILL_ROUNDS = 50


def living_processes() -> dict[int, tuple[int, int]]:
    """Each one's parent and user."""
    found = {}
    for path in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):
            status = path.read_text(errors="replace")
            if ids := re.search(r"^State:\t[^ZX].*^PPid:\t(\d+).*^Uid:\t(\d+)", status, re.M | re.S):
                found[int(path.parent.name)] = int(ids[1]), int(ids[2])
    return found


def end_programs(users: set[int]) -> None:
    """All but the system's, and this login's own."""
    for _ in range(KILL_ROUNDS):
        processes, ancestor = living_processes(), os.getpid()
        while ancestor in processes:
            ancestor = processes.pop(ancestor)[0]
        students = [
            pid for pid, (_, user) in processes.items() if user in users and user >= FIRST_ORDINARY_UID
        ]
        if not students:
            return
        for pid in students:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        time.sleep(0.1)

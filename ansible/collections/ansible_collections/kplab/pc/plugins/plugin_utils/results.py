"""What the callbacks share."""

from __future__ import annotations

from typing import Any


def part_of(result: Any, name: str) -> Any:
    """A task result's `host`, `task` and `result` have had public names only since ansible-core 2.19."""
    return getattr(result, name if hasattr(result, name) else f"_{name}")


def has_failed(board: str, stats: Any) -> bool:
    return bool(stats.failures.get(board) or stats.dark.get(board))

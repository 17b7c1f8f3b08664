"""Ends a run with a line for each cluster or board. A play could not: Ansible stops once all have failed."""

from __future__ import annotations

import itertools
import textwrap
from typing import Any

from ansible.constants import COLOR_ERROR, COLOR_OK, COLOR_WARN
from ansible.plugins.callback import CallbackBase
from ansible.utils.display import Display
from ansible_collections.kplab.pc.plugins.plugin_utils.results import has_failed, part_of

REASON_CHARACTERS = 200


def message_of(answer: Any) -> str:
    """A loop's own message only says that an item failed."""
    failed_items = (
        item for item in answer.get("results", []) if isinstance(item, dict) and item.get("failed")
    )
    return str(next(failed_items, answer).get("msg", "see above"))


class CallbackModule(CallbackBase):  # type: ignore[misc]
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "cluster_summary"

    def __init__(self) -> None:
        super().__init__()
        # By board: its latest failed task, and why that failed.
        self.reasons: dict[str, tuple[str, str]] = {}

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        message = textwrap.shorten(message_of(part_of(result, "result")), REASON_CHARACTERS)
        self.reasons[part_of(result, "host").name] = result.task_name, message

    def v2_runner_on_unreachable(self, result: Any) -> None:
        self.reasons[part_of(result, "host").name] = result.task_name, "the board stopped answering."

    def verdict(self, boards: list[str], stats: Any) -> tuple[str, str]:
        if failed := [board for board in boards if has_failed(board, stats)]:
            # The reasons are in order of time, and the first is the most likely cause.
            reason = next(
                (": ".join(reason) for board, reason in self.reasons.items() if board in failed), ""
            )
            return f"FAILED on {', '.join(failed)}. {reason}", COLOR_ERROR
        outcomes = [stats.custom[board]["outcome"] for board in boards]
        return (outcomes[0], COLOR_OK) if all(outcomes) else ("not finished", COLOR_WARN)

    def show_clusters(self, stats: Any) -> None:
        clusters: dict[str, list[str]] = {}
        # The role `contact` sets each board's `cluster`, and the role `summary` its `outcome`.
        for board, custom in sorted(stats.custom.items()):
            if "cluster" in custom:
                clusters.setdefault(custom["cluster"], []).append(board)
        if clusters:
            Display().banner("CLUSTERS")
        for name in sorted(clusters):
            verdict, colour = self.verdict(clusters[name], stats)
            Display().display(f"{name}: {verdict}", color=colour)

    def show_rows(self, rows: dict[str, list[str]], stats: Any) -> None:
        rows = {board: ["FAILED"] if has_failed(board, stats) else row for board, row in rows.items()}
        columns = itertools.zip_longest(*([board, *row] for board, row in rows.items()), fillvalue="")
        widths = [max(map(len, column)) for column in columns]
        Display().banner("BOARDS")
        for board, row in rows.items():
            line = "  ".join(cell.ljust(width) for cell, width in zip([board, *row], widths)).rstrip()
            if has_failed(board, stats):
                Display().display(f"{line}: {self.reasons[board][1]}", color=COLOR_ERROR)
            else:
                Display().display(line)

    def v2_playbook_on_stats(self, stats: Any) -> None:
        rows = {board: custom["row"] for board, custom in sorted(stats.custom.items()) if "row" in custom}
        if rows:
            self.show_rows(rows, stats)
        else:
            self.show_clusters(stats)

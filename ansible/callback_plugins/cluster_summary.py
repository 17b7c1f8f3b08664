"""Ends a run with a line for each cluster. A play could not: Ansible stops once all boards have failed."""

from __future__ import annotations

import textwrap
from typing import Any

from ansible.constants import COLOR_ERROR, COLOR_OK, COLOR_WARN
from ansible.plugins.callback import CallbackBase

REASON_CHARACTERS = 200


class CallbackModule(CallbackBase):  # type: ignore[misc]
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "cluster_summary"

    def __init__(self) -> None:
        super().__init__()
        # By board: the latest value of the fact `summary`, and why its latest failed task failed.
        self.summaries: dict[str, dict[str, str]] = {}
        self.reasons: dict[str, str] = {}

    def v2_runner_on_ok(self, result: Any) -> None:
        if summary := result._result.get("ansible_facts", {}).get("summary"):
            self.summaries[result._host.get_name()] = summary

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        reason = f"{result._task.name}: {result._result.get('msg', 'see above')}"
        self.reasons[result._host.get_name()] = textwrap.shorten(reason, REASON_CHARACTERS)

    def v2_runner_on_unreachable(self, result: Any) -> None:
        self.reasons[result._host.get_name()] = f"{result._task.name}: the board stopped answering."

    def verdict(self, boards: list[str], stats: Any) -> tuple[str, str]:
        failed = [board for board in boards if stats.failures.get(board) or stats.dark.get(board)]
        if failed:
            # The reasons are in the order of their coming, and the first is the likeliest cause.
            reason = next((reason for board, reason in self.reasons.items() if board in failed), "")
            return f"FAILED on {', '.join(failed)}. {reason}", COLOR_ERROR
        outcomes = [self.summaries[board]["outcome"] for board in boards]
        return (outcomes[0], COLOR_OK) if all(outcomes) else ("not finished", COLOR_WARN)

    def v2_playbook_on_stats(self, stats: Any) -> None:
        clusters: dict[str, list[str]] = {}
        for board in sorted(self.summaries):
            clusters.setdefault(self.summaries[board]["cluster"], []).append(board)
        if clusters:
            self._display.banner("CLUSTERS")
        for name in sorted(clusters):
            verdict, colour = self.verdict(clusters[name], stats)
            self._display.display(f"{name}: {verdict}", color=colour)

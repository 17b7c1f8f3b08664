"""Prints only what a person needs to see. With -v, it is Ansible's own output."""

from __future__ import annotations

import functools
import re
import textwrap
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from ansible.constants import COLOR_CHANGED
from ansible.plugins.callback.default import CallbackModule as Default
from ansible_collections.kplab.pc.plugins.plugin_utils.results import has_failed, part_of

DOCUMENTATION = """
name: brief
type: stdout
short_description: Plays, changes, messages and failures
description: A line for each play, for each task that changes something, and for each minute of a long task.
extends_documentation_fragment: [default_callback, result_format_callback]
"""

FIRST_PROGRESS_SECONDS, PROGRESS_SECONDS = 15, 60
MOST_NAMES = 4
# Ansible warns of these, although they are just what the roles want.
HARMLESS = re.compile("Found existing ssh key|remote_tmp .* did not exist")
MOST_RECAP_LINES = 8


def some_of(boards: Iterable[str]) -> str:
    names = sorted(boards)
    return ", ".join(names) if len(names) <= MOST_NAMES else f"{len(names)} boards"


def lines_of(message: Any) -> tuple[str, ...]:
    return tuple(map(str, message) if isinstance(message, list) else str(message).splitlines())


@dataclass
class Step:
    """A task, and what the boards have answered so far."""

    name: str = ""
    started: float = field(default_factory=time.monotonic)
    next_progress: float = FIRST_PROGRESS_SECONDS
    running: set[str] = field(default_factory=set)
    changed: list[str] = field(default_factory=list)
    # The boards that have given each message.
    messages: dict[tuple[str, ...], list[str]] = field(default_factory=dict)

    def progress(self, seconds: float) -> str | None:
        boards = self.running.copy()
        if not boards or seconds < self.next_progress:
            return None
        self.next_progress = (seconds // PROGRESS_SECONDS + 1) * PROGRESS_SECONDS
        elapsed = f"{seconds:.0f} s" if seconds < 60 else f"{seconds // 60:.0f} min"
        return f"  running for {elapsed}: {self.name} ({some_of(boards)})"


def unless_verbose(method: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(method)
    def choose(self: CallbackModule, *arguments: Any, **options: Any) -> None:
        chosen = getattr(Default, method.__name__) if self._display.verbosity else method
        chosen(self, *arguments, **options)

    return choose


class CallbackModule(Default):  # type: ignore[misc]
    CALLBACK_NAME = "brief"

    def __init__(self) -> None:
        super().__init__()
        self.step = Step()
        self.unprinted_play = ""

    @unless_verbose
    def set_options(self, *arguments: Any, **options: Any) -> None:
        super().set_options(*arguments, **options)
        self.set_option("display_ok_hosts", False)
        self.set_option("display_skipped_hosts", False)

    def show_progress(self) -> None:
        """In a thread, since Ansible calls no callback while a board builds."""
        while True:
            time.sleep(1)
            step = self.step
            if line := step.progress(time.monotonic() - step.started):
                self._display.display(line, stderr=True)

    def end_step(self) -> None:
        step, self.step = self.step, Step()
        if step.changed:
            self._display.display(f"  changed: {step.name} ({some_of(step.changed)})", color=COLOR_CHANGED)
        for lines, boards in step.messages.items():
            if any(boards):
                self._display.display(textwrap.indent(textwrap.fill(", ".join(sorted(boards)) + ":"), "  "))
            self._display.display(textwrap.indent("\n".join(lines), "    "))

    def answered(self, result: Any) -> str:
        board = str(part_of(result, "host").name)
        self.step.running.discard(board)
        return board

    @unless_verbose
    def v2_playbook_on_start(self, playbook: Any) -> None:
        threading.Thread(target=self.show_progress, daemon=True).start()

    @unless_verbose
    def v2_playbook_on_play_start(self, play: Any) -> None:
        self.end_step()
        self._play = play  # Default reads it.
        self.unprinted_play = play.get_name()  # Until it turns out to have boards.

    @unless_verbose
    def v2_playbook_on_task_start(self, task: Any, is_conditional: bool) -> None:
        self.end_step()
        if self.unprinted_play:
            self._display.display(self.unprinted_play)
        self.step, self.unprinted_play = Step(task.name or task.get_name()), ""
        super().v2_playbook_on_task_start(task, is_conditional)

    @unless_verbose
    def v2_runner_on_start(self, host: Any, task: Any) -> None:
        if not task.action.endswith("pause"):  # That one waits for a person.
            self.step.running.add(host.name)

    @unless_verbose
    def v2_runner_on_ok(self, result: Any) -> None:
        board, task, answer = self.answered(result), part_of(result, "task"), part_of(result, "result")
        warnings = [text for text in answer.get("warnings", []) if not HARMLESS.search(str(text))]
        self._handle_warnings({**answer, "warnings": warnings})
        if result.is_changed():
            self.step.changed.append(board)
        if task.action.endswith("debug"):
            speaker = "" if task.run_once or board == "localhost" else board
            for item in answer.get("results", [answer]):
                if not item.get("skipped"):
                    lines = lines_of(item["msg"] if "msg" in item else self._dump_results(item))
                    self.step.messages.setdefault(lines or ("(nothing)",), []).append(speaker)

    @unless_verbose
    def v2_runner_on_skipped(self, result: Any) -> None:
        self.answered(result)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        self.answered(result)
        super().v2_runner_on_failed(result, ignore_errors)

    def v2_runner_on_unreachable(self, result: Any) -> None:
        self.answered(result)
        super().v2_runner_on_unreachable(result)

    @unless_verbose
    def v2_playbook_on_stats(self, stats: Any) -> None:
        self.end_step()
        # A whole room's recap would push the clusters' lines off the screen.
        if len(stats.processed) <= MOST_RECAP_LINES:
            super().v2_playbook_on_stats(stats)
            return
        failed = {board for board in stats.processed if has_failed(board, stats)}
        changed = {board for board in stats.processed if stats.changed.get(board)}
        self._display.banner("PLAY RECAP")
        self._display.display(f"Changed: {some_of(changed) or 'none'}. Failed: {some_of(failed) or 'none'}.")

    @unless_verbose
    def v2_runner_item_on_ok(self, result: Any) -> None:
        """The whole loop's result follows."""

    @unless_verbose
    def v2_runner_retry(self, result: Any) -> None:
        """The last try's result follows."""

    @unless_verbose
    def v2_runner_on_async_poll(self, result: Any) -> None:
        """show_progress says the same, less often."""

    @unless_verbose
    def v2_playbook_on_include(self, included_file: Any) -> None:
        """Which file a task is in matters only with -v."""

    @unless_verbose
    def v2_playbook_on_no_hosts_matched(self) -> None:
        """site.yml has plays for new boards and for a machine alone, and usually there are neither."""

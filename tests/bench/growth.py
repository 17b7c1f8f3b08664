#!/usr/bin/python3
"""growth.py BUILD: how the processor time of sweep and report grows with the runs, as rows of the table."""

import json
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

KPLAB = Path(sys.argv[1]).resolve() / "kplab"
# Ten times the work may take this many times as long.
MOST_GROWTH = 15


def cpu_seconds(folder, *words):
    """Of kplab and all that it starts."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([KPLAB, *words], cwd=folder, capture_output=True, check=True, timeout=1800)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def row(work, seconds, tenth, most_seconds):
    is_met = seconds <= most_seconds and seconds <= MOST_GROWTH * tenth
    print(
        f"| {work} | {seconds:.2f} s | a tenth of them | {tenth:.2f} s | {seconds / tenth:.1f} "
        f"| {MOST_GROWTH}, and {most_seconds} s | {'met' if is_met else 'MISSED'} |",
        flush=True,
    )


def sweep_seconds(runs):
    with tempfile.TemporaryDirectory() as folder:
        return cpu_seconds(folder, "sweep", "sum", "--n", f"1-{runs}", "--budget", "0.001s")


def real_records():
    """Of one size, on one rank and on two."""
    with tempfile.TemporaryDirectory() as folder:
        cpu_seconds(folder, "sweep", "gemm", "--n", "8", "--ranks", "1,2", "--threads", "1")
        return Path(folder, "gemm.jsonl").read_text().splitlines()


def report_seconds(models, count, change):
    chance = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "r.jsonl").open("w") as file:
            for i in range(count):
                record = json.loads(models[i % 2])
                record["sweep"]["id"] = str(i)
                record["seconds"]["median"] *= chance.uniform(1, 2)
                change(record, i // 2 + 1)
                print(json.dumps(record), file=file)
        return cpu_seconds(folder, "report", "r.jsonl")


def repeat(record, number):
    record["sweep"]["wall_seconds"] = number


def resize(record, number):
    record["command"][2] = str(number)
    record["shape"] = dict.fromkeys("mnk", number)


def skip(record, number):
    resize(record, number)
    if number > 10:
        record.update(status="skipped", reason="it would not fit in the budget")


def move(record, number):
    record["machine"]["host"] = f"board{number}"


row("sweep, 10000 skipped runs", sweep_seconds(10_000), sweep_seconds(1000), 5)
MODELS = real_records()
for kind, change in [("repeats", repeat), ("sizes", resize), ("skipped runs", skip), ("machines", move)]:
    many, few = (report_seconds(MODELS, count, change) for count in (100_000, 10_000))
    row(f"report, 100000 records: {kind}", many, few, 30)

"""The MPI lessons and ping-pong. Python redoes each reduction from the numbers that the lesson printed."""

import functools
import operator
import re

import pytest

COMBINE = {
    "max": max,
    "min": min,
    "sum": operator.add,
    "prod": operator.mul,
    "land": operator.and_,
    "lor": operator.or_,
    "lxor": operator.xor,
    "band": operator.and_,
    "bor": operator.or_,
    "bxor": operator.xor,
    "maxloc": lambda a, b: b if b[0] > a[0] else a,
    "minloc": lambda a, b: b if b[0] < a[0] else a,
}


def elements(op, text):
    if op.endswith("loc"):
        return [tuple(map(int, word.split("@"))) for word in text.split()]
    return [int(word, 2 if op.startswith("b") else 10) for word in text.split()]


@pytest.mark.parametrize("lesson", ["reduce", "allreduce"])
def test_every_predefined_reduction(kplab, lesson):
    record = kplab.record("mpi", lesson, "--count", 6, ranks=3)
    rows = record["tables"]["reductions"]
    assert [row["op"] for row in rows] == list(COMBINE)
    assert len({row["result"] for row in rows}) == len(COMBINE)
    for section, op in enumerate(COMBINE):
        title, *lines = record["lines"][4 * section : 4 * section + 4]
        assert f"MPI_{op.upper()}" in title
        held = [[elements(op, text) for text in re.findall(r"\[(.*?)\]", line)] for line in lines]
        expected = [functools.reduce(COMBINE[op], column) for column in zip(*(lists[0] for lists in held))]
        assert len(expected) == 6
        others = [expected] if lesson == "allreduce" else []
        assert [lists[1:] for lists in held] == [[expected], others, others]


def test_an_operation_may_be_spelt_as_in_a_program(kplab):
    assert kplab.record("mpi", "reduce", "--op", "MPI_MAXLOC")["details"]["op"] == "maxloc"


def test_send_shows_before_and_after(kplab):
    assert "rank 1: before [0], after [9999]" in kplab.run("mpi", "send", ranks=2).stdout


def test_datatype_times_four_ways(kplab):
    rows = kplab.record("mpi", "datatype", "--count", 50, ranks=2)["tables"]["methods"]
    assert {row["method"]: row["messages"] for row in rows} == {
        "many": 50,
        "count": 1,
        "datatype": 1,
        "pack": 1,
    }
    assert all(row["bytes"] == 400 and row["microseconds"] > 0 for row in rows)


def test_timing_has_a_row_for_each_rank(kplab):
    rows = kplab.record("mpi", "timing", ranks=2)["tables"]["timing"]
    assert [row["rank"] for row in rows] == [0, 1]
    assert rows[1]["work_milliseconds"] >= 39


def test_pingpong_plays_every_pair_at_every_size(kplab):
    tables = kplab.record("pingpong", ranks=3)["tables"]
    pairs = ["rank 0 <-> rank 1", "rank 0 <-> rank 2", "rank 1 <-> rank 2"]
    assert [row["pair"] for row in tables["links"]] == pairs
    assert [(row["pair"], row["bytes"]) for row in tables["messages"]] == [
        (pair, 4**power) for pair in pairs for power in range(12)
    ]
    for row in tables["messages"]:
        assert row["mbytes_per_s"] == pytest.approx(row["bytes"] / row["microseconds"])


@pytest.mark.parametrize(
    "command, cause",
    [
        ("mpi send", "two ranks"),
        ("pingpong", "two ranks"),
        ("mpi scatter", "choose from hello"),
        ("mpi reduce --op mean", "maxloc"),
        ("mpi bcast --op sum", "--op"),
        ("mpi hello --count 2", "--count"),
        ("mpi bcast --count 0", "--count"),
    ],
)
def test_refusals(kplab, command, cause):
    assert cause in kplab.refusal(*command.split())

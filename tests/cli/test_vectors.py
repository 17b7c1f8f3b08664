"""Vectors against NumPy, and exact integers against Python's."""

import math
import sys

import numpy as np
import pytest


@pytest.fixture
def vectors(kplab):
    a, b = np.random.default_rng(4).uniform(-9, 9, (2, 1003)).astype(np.float32)
    np.save(kplab.folder / "a.npy", a)
    np.savetxt(kplab.folder / "b.csv", [b], delimiter=",")
    return a, b


def test_files_agree_with_numpy(kplab, vectors):
    a, b = vectors
    files = ["--a", "a.npy", "--b", "b.csv"]
    added = kplab.record("vecadd", *files, "--output", "c.npy", ranks=3)
    assert np.array_equal(np.load(kplab.folder / "c.npy"), a + b)
    assert added["value"] == pytest.approx(math.fsum(a + b), abs=1e-9)

    dot = kplab.record("dot", *files, "--output", "dot.npy", ranks=2)["value"]
    assert dot == pytest.approx(a.astype(float) @ b.astype(float), abs=1e-9)
    assert np.load(kplab.folder / "dot.npy").tolist() == [dot]

    norm = kplab.record("sumsq", "--a", "a.npy")["details"]["norm"]
    assert norm == pytest.approx(np.linalg.norm(a.astype(float)), rel=1e-13)


def test_local_data_writes_the_same_file_and_moves_nothing(kplab):
    kplab.record("vecadd", "--n", 1001, "--output", "root.npy")
    record = kplab.record("vecadd", "--n", 1001, "--output", "local.npy", "--data", "local", ranks=3)
    assert (kplab.folder / "root.npy").read_bytes() == (kplab.folder / "local.npy").read_bytes()
    assert [rank["bytes_sent"] for rank in record["per_rank"]] == [0, 0, 0]


def test_a_long_sum_of_ones_is_exact(kplab):
    words = ["--n", 2**24 + 2, "--fill", "1,0", "--repeat", 1, "--schedule", "overlap"]
    record = kplab.record("vecadd", *words, ranks=2)
    assert (record["value"], record["schedule"]) == (16777218, "overlap")


def test_a_huge_factorial_is_shortened_only_in_the_summary(kplab):
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    digits = str(math.factorial(20000))
    assert kplab.record("factorial", "--n", 20000, "--repeat", 1, ranks=3)["value"] == digits
    summary = kplab.run("factorial", "--n", 20000, "--output", "n.txt").stdout
    assert digits[:20] in summary and f"{len(digits)} digits" in summary and len(summary) < 1000
    assert (kplab.folder / "n.txt").read_text() == digits + "\n"


def test_a_sum_past_32_bits(kplab):
    assert kplab.record("sum", "--n", 10**8 + 7, "--repeat", 1)["value"] == str(math.comb(10**8 + 8, 2))


@pytest.mark.parametrize(
    "command, cause",
    [
        ("dot --a a.npy --b short.npy", "short.npy"),
        ("dot --a a.npy --n 5", "--n"),
        ("sumsq --a square.npy", "one row or one column"),
        ("sumsq --a a.npy --data local", "--data"),
        ("vecadd --n 1000000000000", "memory"),
        ("sum --n 1000000000001", "1000000000000"),
        ("factorial --n 1000000001", "1000000000"),
        ("factorial --n -1", "from 0"),
    ],
)
def test_refusals(kplab, vectors, command, cause):
    np.save(kplab.folder / "short.npy", np.ones(3))
    np.save(kplab.folder / "square.npy", np.ones((3, 3)))
    assert cause in kplab.refusal(*command.split())

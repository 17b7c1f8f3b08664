"""spmv against SciPy."""

import csv
import json

import numpy as np
import pytest
import scipy.io
import scipy.sparse

FORMATS = ["csr", "dia", "ell"]
EXAM = "1 7 0 0\n0 2 8 0\n5 0 3 9\n0 6 0 4\n"


def laplacian(side):
    line = scipy.sparse.diags([-1, 2, -1], [-1, 0, 1], shape=(side, side))
    return scipy.sparse.kronsum(line, line).tocsr()


def product(kplab, *words, **how):
    record = kplab.record("spmv", *words, "--repeat", 1, "--output", "y.npy", **how)
    return np.load(kplab.folder / "y.npy"), record


def write_arrow(path, side):
    """A full first row and column: DIA and ELL both pad it to a dense matrix or worse."""
    rest = np.arange(1, side)
    places = (np.concatenate([0 * rest, rest]), np.concatenate([rest, 0 * rest]))
    scipy.io.mmwrite(path, scipy.sparse.coo_matrix((np.ones(2 * side - 2, dtype=int), places)))


@pytest.mark.parametrize(("form", "ranks", "columns"), [("csr", 3, 1), ("dia", 2, 5), ("ell", 5, 2)])
def test_a_random_matrix_times_several_columns(kplab, form, ranks, columns):
    rng = np.random.default_rng(ranks)
    a = scipy.sparse.random(57, 131, 0.03, random_state=ranks, data_rvs=rng.standard_normal)
    x = rng.standard_normal((131, columns))
    scipy.io.mmwrite(kplab.folder / "a.mtx", a, precision=17)
    np.save(kplab.folder / "x.npy", x)
    y, record = product(kplab, "--matrix", "a.mtx", "--x", "x.npy", "--format", form, ranks=ranks)
    np.testing.assert_allclose(y, a @ x, atol=1e-13)
    assert y.shape == (57, columns) and y.dtype == np.float64
    assert record["value"] == pytest.approx(y.sum())
    assert record["shape"] == {"rows": 57, "cols": 131, "nnz": a.nnz, "x_cols": columns}
    assert record["impl"] == record["details"]["format"] == form
    assert record["details"]["convert_seconds"] > 0


def test_the_grid_is_scipys_laplacian_and_auto_says_why(kplab):
    x = np.random.default_rng(1).standard_normal(169)
    np.savetxt(kplab.folder / "x.csv", [x], delimiter=",")
    y, record = product(kplab, "--n", 13, "--x", "x.csv", "--save-matrix", "a.mtx", ranks=2)
    np.testing.assert_allclose(y, laplacian(13) @ x, atol=1e-13)
    assert (scipy.io.mmread(kplab.folder / "a.mtx") != laplacian(13)).nnz == 0
    assert record["impl"] == "dia" and "5 diagonals" in record["details"]["reason"]


def test_local_data_and_overlap_give_the_same_y_in_less_memory(kplab):
    expected, alone = product(kplab, "--n", 1100)
    y, record = product(kplab, "--n", 1100, "--data", "local", "--schedule", "overlap", ranks=4)
    np.testing.assert_allclose(y, expected, atol=1e-14)
    peak = max(rank["peak_memory_bytes"] for rank in record["per_rank"])
    assert peak < 0.6 * alone["per_rank"][0]["peak_memory_bytes"]


def test_overlap_from_root_sends_a_rank_several_pieces(kplab):
    words = ["--n", 500, "--fill", "ones", "--schedule", "overlap", "--trace", "t.json"]
    y, record = product(kplab, *words, ranks=2)
    np.testing.assert_array_equal(y, laplacian(500) @ np.ones(500 * 500))
    events = json.loads((kplab.folder / "t.json").read_text())["traceEvents"]
    assert record["schedule"] == "overlap"
    assert sum(event["name"] == "send y" for event in events) == 3


@pytest.mark.parametrize(
    ("form", "arrays"),
    [
        ("csr", ["[0 2 4 7 9]", "[0 1 1 2 0 2 3 1 3]", "[1 7 2 8 5 3 9 6 4]"]),
        ("dia", ["[-2 0 1]", "[* * 5 6 1 2 3 4 7 8 9 *]"]),
        ("ell", ["[0 1 0 1 1 2 2 3 * * 3 *]", "[1 2 5 6 7 8 3 4 * * 9 *]"]),
    ],
)
def test_show_prints_the_exams_answer(kplab, form, arrays):
    (kplab.folder / "a.txt").write_text(EXAM)
    result = kplab.run("spmv", "--matrix", "a.txt", "--format", form, "--fill", "ones", "--show", ranks=3)
    shown = [line.split(" = ")[1] for line in result.stdout.splitlines() if " = [" in line]
    assert shown == [*arrays, "[1 1 1 1]", "[8 10 17 10]"]


def test_show_gathers_local_data(kplab):
    record = kplab.record("spmv", "--n", 2, "--data", "local", "--fill", "ones", "--show", ranks=3)
    assert record["lines"][-1].endswith("= [2 2 2 2]")


@pytest.mark.parametrize("form", ["dia", "ell"])
def test_heavy_padding_is_warned_of_and_then_refused(kplab, form):
    write_arrow(kplab.folder / "small.mtx", 50)
    result = kplab.run("spmv", "--matrix", "small.mtx", "--format", form)
    assert result.returncode == 0 and f"warning: {form.upper()} pads" in result.stderr
    rows = "".join(f"{i} 1\n" for i in range(1, 400_001))
    banner = "%%MatrixMarket matrix coordinate pattern symmetric\n400000 400000 400000\n"
    (kplab.folder / "large.mtx").write_text(banner + rows)
    message = kplab.refusal("spmv", "--matrix", "large.mtx", "--format", form, ranks=2)
    assert "TB of memory" in message and "--format csr" in message


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--matrix", "missing.mtx"], "cannot read missing.mtx"),
        (["--matrix", "a.txt", "--n", 3], "use one of them"),
        (["--matrix", "a.txt", "--data", "local"], "--data root"),
        (["--n", 3, "--x", "a.txt"], "x needs 9 rows"),
        (["--n", 50000], "46340"),
        (["--n", 100, "--show"], "--show prints at most"),
        (["--impl", "csr", "--format", "ell"], "cannot use --format ell"),
    ],
)
def test_bad_input_is_refused_and_spares_the_output(kplab, words, message):
    (kplab.folder / "a.txt").write_text(EXAM)
    (kplab.folder / "y.csv").write_text("old")
    assert message in kplab.refusal("spmv", *words, "--output", "y.csv", ranks=2)
    assert (kplab.folder / "y.csv").read_text() == "old"


def test_public_matrices_agree_with_their_table(kplab, public_data):
    with open(public_data / "expected.tsv") as table:
        cases = list(csv.DictReader(table, delimiter="\t"))
    assert {case["file"] for case in cases} == {path.name for path in public_data.glob("*.mtx")}
    for turn, case in enumerate(cases):
        matrix = ["--matrix", public_data / case["file"]]
        if case["sum_ones"].startswith("refused"):
            assert "line 1: the matrix is complex" in kplab.refusal("spmv", *matrix)
            continue
        rows, cols = int(case["rows"]), int(case["cols"])
        np.save(kplab.folder / "x.npy", np.column_stack([np.ones(cols), np.arange(1, cols + 1)]))
        expected = pytest.approx([float(case["sum_ones"]), float(case["weighted"])], rel=1e-11, nan_ok=True)
        for form in FORMATS:
            ranks = 3 if form == FORMATS[turn % 3] else None
            y, _ = product(kplab, *matrix, "--x", "x.npy", "--format", form, ranks=ranks)
            with np.errstate(invalid="ignore"):
                assert [y[:, 0].sum(), np.arange(1, rows + 1) @ y[:, 1]] == expected, (case["file"], form)

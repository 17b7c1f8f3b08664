"""gemm, conv and pool, judged by NumPy and SciPy."""

import json
import os
import re

import numpy as np
import pytest
from conftest import ROOT
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image
from scipy import ndimage, signal


def save(kplab, name, shape, seed=0):
    values = np.random.default_rng([seed, *shape]).uniform(-1, 1, shape).astype(np.float32)
    np.save(kplab.folder / name, values)
    return values.astype(np.float64)


def result(kplab, *words, **how):
    kplab.record(*words, "--repeat", 1, "--output", "out.npy", **how)
    return np.load(kplab.folder / "out.npy")


@pytest.mark.parametrize("schedule", ["phases", "overlap"])
@pytest.mark.parametrize("ranks", [1, 2, 3, 4, 5, 7])
def test_kernels_match_numpy(kplab, ranks, schedule):
    def run(*words):
        return result(kplab, *words, "--schedule", schedule, ranks=ranks)

    a, b, weights = (
        save(kplab, "a.npy", (67, 45)),
        save(kplab, "b.npy", (45, 31)),
        save(kplab, "f.npy", (3, 5)),
    )
    np.testing.assert_allclose(run("gemm", "--a", "a.npy", "--b", "b.npy"), a @ b, atol=1e-5)
    np.testing.assert_allclose(
        run("conv", "--input", "a.npy", "--filter", "f.npy", "--stride", "2x3", "--pad", 2),
        signal.correlate2d(np.pad(a, 2), weights, "valid")[::2, ::3],
        atol=1e-5,
    )
    np.testing.assert_array_equal(
        run("pool", "--input", "a.npy"), sliding_window_view(a, (4, 4))[::4, ::4].max(axis=(2, 3))
    )


def test_average_pooling_propagates_nan_and_notes_dropped_edges(kplab):
    a = save(kplab, "a.npy", (11, 14))
    a[4, 4] = np.nan
    np.save(kplab.folder / "a.npy", a)
    done = kplab.run("pooling", "--input", "a.npy", "--op", "avg", "--kernel", "2x3", "--output", "out.npy")
    assert "dropped the last 1 row and 2 columns" in done.stderr
    expected = sliding_window_view(a, (2, 3))[::2, ::3].mean(axis=(2, 3))
    np.testing.assert_allclose(np.load(kplab.folder / "out.npy"), expected, atol=1e-6)


@pytest.mark.parametrize("impl", ["direct", "simd"])
@pytest.mark.parametrize(("side", "value"), [(4, 1e38), (2048, 0.1), (4096, 0.1)])
def test_the_average_of_equal_values_is_that_value(kplab, impl, side, value):
    words = ["--n", side, "--kernel", side, "--op", "avg", "--fill", value, "--impl", impl]
    np.testing.assert_allclose(result(kplab, "pool", *words), [[value]], rtol=1e-6)


def test_named_filters_match_scipy(kplab):
    a = save(kplab, "a.npy", (9, 12))
    blur = ndimage.correlate1d(ndimage.correlate1d(a, [1, 2, 1], 0), [1, 2, 1], 1) / 16
    for name, expected in {
        "sobel-x": ndimage.sobel(a, 1),
        "sobel-y": ndimage.sobel(a, 0),
        "gauss": blur,
        "sharpen": a - ndimage.laplace(a),
    }.items():
        computed = result(kplab, "conv", "--input", "a.npy", "--filter", name)
        np.testing.assert_allclose(computed, expected[1:-1, 1:-1], atol=1e-5)


@pytest.mark.parametrize("schedule", ["phases", "overlap"])
def test_colour_goes_channel_by_channel(kplab, schedule):
    pixels = np.random.default_rng(3).integers(0, 256, (13, 17, 3), dtype=np.uint8)
    Image.fromarray(pixels).save(kplab.folder / "in.png")
    words = ["--input", "in.png", "--schedule", schedule]
    computed = result(kplab, "conv", *words, "--filter", "sobel-x", "--pad", 1, ranks=2)
    for channel in range(3):
        expected = ndimage.sobel(pixels[:, :, channel].astype(float), 1, mode="constant")
        np.testing.assert_array_equal(computed[:, :, channel], expected)
    kplab.record("pool", *words, "--kernel", 2, "--output", "out.png", ranks=4)
    expected = pixels[:12, :16].reshape(6, 2, 8, 2, 3).max(axis=(1, 3))
    np.testing.assert_array_equal(np.asarray(Image.open(kplab.folder / "out.png")), expected)


@pytest.mark.parametrize(
    "problem", ["gemm --m 50 --n 41 --k 600", "conv --n 40 --pad 2", "pool --n 50 --stride 3"]
)
def test_local_data_gives_the_answer_of_root_data(kplab, problem):
    alone = result(kplab, *problem.split(), "--seed", 9)
    assert alone.std() > 0
    for ranks in (1, 6):
        spread = result(kplab, *problem.split(), "--seed", 9, "--data", "local", ranks=ranks)
        np.testing.assert_allclose(spread, alone, atol=1e-4)


def test_the_record_is_complete_and_consistent(kplab):
    record = kplab.record(
        "gemm", "--m", 300, "--n", 200, "--k", 100, "--repeat", 4, "--schedule", "phases", ranks=2
    )
    assert record["shape"] == {"m": 300, "n": 200, "k": 100}
    plain = {
        "schema": 1,
        "kernel": "gemm",
        "ranks": 2,
        "data": "root",
        "schedule": "phases",
        "seed": 1,
        "value": None,
    }
    assert {key: record[key] for key in plain} == plain
    assert record["impl"] in ("simd", "blas")
    assert record["command"][:3] == ["gemm", "--m", "300"]
    assert {"cpu", "cores", "mpi", "blas"} <= record["machine"].keys()
    seconds, phases = record["seconds"], record["phases"]
    assert seconds["runs"] == 4 and 0 < seconds["min"] <= seconds["median"] <= seconds["max"]
    assert 0 < sum(phases.values()) <= seconds["median"] * 1.001
    assert record["gflops"] == pytest.approx(12e6 / seconds["median"] / 1e9)
    assert record["gbytes_per_s"] == pytest.approx(4 * 110_000 / phases["compute"] / 1e9)
    assert 0 < record["check"]["error"] < record["check"]["limit"]
    assert [rank["flops"] for rank in record["per_rank"]] == [6e6, 6e6]
    assert [rank["bytes_sent"] for rank in record["per_rank"]] == [4 * (15_000 + 20_000), 4 * 30_000]


def test_the_summary_says_why_one_host_sent_nothing(kplab):
    shared = kplab.run("gemm", "--n", 200, "--repeat", 1, ranks=2).stdout
    assert "share memory; --schedule phases shows the messages" in shared and "to move" not in shared
    assert "share memory" not in kplab.run("gemm", "--n", 200, "--schedule", "phases", ranks=2).stdout


@pytest.mark.parametrize(
    ("sides", "needs"),
    [("--n 2147483647", "55.3 EB"), ("--n 2147483647 --data local", "55.3 EB"), ("--n 10000000", "1.2 PB")],
)
def test_a_refusal_for_memory_counts_the_matrices(kplab, sides, needs):
    assert f"needs {needs}" in kplab.refusal("gemm", *sides.split())


def test_threads_fill_the_cores_and_more_gets_a_note(kplab):
    cores = len(os.sched_getaffinity(0))
    for ranks in (1, 2, 3):
        record = kplab.record(
            "gemm", "--n", 8, ranks=ranks, env={"OMPI_MCA_hwloc_base_binding_policy": "none"}
        )
        assert sum(rank["threads"] for rank in record["per_rank"]) == max(cores, ranks)
    assert kplab.record("gemm", "--n", 8, env={"OMP_NUM_THREADS": "1"})["threads"] == 1
    assert "take turns" in kplab.run("gemm", "--n", 8, "--threads", cores + 1).stderr
    assert kplab.run("gemm", "--n", 8).stderr == ""


@pytest.mark.parametrize(
    "command", ["gemm --n 90", "conv --n 90", "pool", "spmv --n 9", "dot", "factorial --n 99", "mpi bcast"]
)
def test_trace_has_a_timeline_for_each_rank(kplab, command):
    kplab.record(*command.split(), "--trace", "t.json", ranks=2)
    spans = [
        event
        for event in json.loads((kplab.folder / "t.json").read_text())["traceEvents"]
        if event["ph"] == "X"
    ]
    assert {span["pid"] for span in spans} == {0, 1}
    assert all(span["ts"] >= 0 and span["dur"] >= 0 for span in spans)


@pytest.fixture
def matrix_folder(kplab):
    for name in ("gemm", "conv", "pooling"):
        (kplab.folder / name).symlink_to(kplab.executable)
    return kplab.folder


def test_the_handouts_programs_print_the_old_lines(kplab, matrix_folder):
    def lines(*words):
        done = kplab.start([kplab.mpiexec, "-n", 3, *words])
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    for choice in (0, 1):
        (line,) = lines("./gemm", 30, 20, 10, choice)
        assert re.fullmatch(r"mpi matmul: \d+\.\d{3} ms", line)
        first, *values = lines("./conv", 40, 30, choice)
        assert re.fullmatch(r"mpi convolution: \d+\.\d{3} ms", first)
        assert values == ["9 9 9 9 9 9 9 9 9 9"] * 10
    assert re.fullmatch(r"mpi pooling: \d+", lines("./pooling", 1023, 1021)[0])


@pytest.mark.parametrize(
    "call", ["gemm abc abc abc 0", "gemm 1 2 3", "gemm 4 4 4 2", "conv 2 2 0", "pooling -4 4"]
)
def test_the_handouts_programs_refuse_nonsense(kplab, matrix_folder, call):
    done = kplab.start([kplab.mpiexec, "-n", 2, *f"./{call}".split()])
    assert (done.returncode, done.stdout, done.stderr.count("kplab: ")) == (2, "", 1)


def test_run_sh_passes_the_courses_sizes(kplab, matrix_folder):
    (matrix_folder / "run.sh").write_text((ROOT / "tools/run.sh").read_text())
    (matrix_folder / "hostfile").write_text("localhost\n")
    for words, call in {"gemm 4": "gemm 4024 4024 4024 0", "conv 2 1": "conv 4096 4096 1"}.items():
        shown = kplab.start(["bash", "run.sh", *words.split()], env={"MPIEXEC": "echo"}).stdout
        assert shown == f"--hostfile hostfile -n {words.split()[1]} {matrix_folder}/{call}\n"
    real = kplab.start(["bash", "run.sh", "pooling", "1"], env={"MPIEXEC": kplab.mpiexec})
    assert real.stdout.startswith("mpi pooling: ")
    assert kplab.start(["bash", "run.sh", "gemm", "many"]).returncode == 2

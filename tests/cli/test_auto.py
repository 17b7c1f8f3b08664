"""gemm's `--impl auto`, and `peak --compare`. No test here depends on which kernel is faster."""

from concurrent.futures import ThreadPoolExecutor

import pytest

SQUARE = ["gemm", "--n", 100, "--repeat", 1]
THIN = ["gemm", "--n", 300, "--m", 4, "--repeat", 1]


@pytest.fixture
def trials(kplab, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(kplab.folder))
    return kplab.folder / "kplab/trials"


def choice(kplab, *words, **how):
    record = kplab.record(*words, **how)
    return record["impl"], record["details"]["reason"]


def test_one_trial_is_kept_for_each_kind_of_shape(kplab, trials):
    impl, reason = choice(kplab, *SQUARE, ranks=3)
    assert reason.endswith("square products, in a new trial")
    assert choice(kplab, *SQUARE) == (impl, reason.replace("a new", "an earlier"))
    assert choice(kplab, *THIN)[1].endswith("thin products, in a new trial")
    assert len(list(trials.iterdir())) == 2


def test_the_trial_decides_and_a_damaged_one_is_held_again(kplab, trials):
    kplab.record(*SQUARE)
    (kept,) = trials.iterdir()
    for blas_gflops, expected in [(20, "blas"), (10.4, "simd"), (5, "simd")]:
        kept.write_text(f"simd 10\nblas {blas_gflops}\n")
        impl, reason = choice(kplab, *SQUARE, ranks=2)
        assert impl == expected and f"simd 10.0 and blas {blas_gflops:.1f} GFLOP/s" in reason
    for damaged in ["", "simd 10\n", "simd nan\nblas -1\n"]:
        kept.write_text(damaged)
        assert choice(kplab, *SQUARE)[1].endswith("a new trial")


def test_no_trial_where_it_would_not_help(kplab, trials):
    assert choice(kplab, "gemm", "--n", 8) == ("simd", "too small for a trial")
    assert choice(kplab, *SQUARE, "--simd", "emulated512") == ("simd", "--simd applies to this kernel only")
    assert "reason" not in kplab.record(*SQUARE, "--impl", "blas")["details"]
    assert not trials.exists()


def test_a_home_that_cannot_be_written(kplab):
    nowhere = {"HOME": "/dev/null", "XDG_CACHE_HOME": ""}
    assert choice(kplab, *SQUARE, ranks=2, env=nowhere)[1].endswith("could not be kept")


def test_jobs_that_start_together_leave_one_whole_trial(kplab, trials):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: kplab.record(*SQUARE), range(3)))
    assert len(list(trials.iterdir())) == 1
    assert choice(kplab, *SQUARE)[1].endswith("an earlier trial")


def test_peak_compares_the_kernels_with_openblas_and_itself(kplab):
    record = kplab.record("peak", "--compare", "--repeat", 1, "--threads", 1)
    rows = record["tables"]["kernels"]
    assert {"gemm 64x64x64", "gemm 4096x1x4096", "conv 1024, 7x7"} <= {row["work"] for row in rows}
    for row in rows:
        ours = row["simd_gflops"]
        assert row["ratio"] == pytest.approx(ours / row["blas_gflops"], abs=0.01)
        assert row["percent_of_peak"] == pytest.approx(100 * ours / record["details"]["peak_gflops"], abs=1)
    assert {"cpu", "blas", "caches", "kplab"} <= {line.split()[0] for line in record["lines"]}
    assert "without mpiexec" in kplab.refusal("peak", "--compare", ranks=2)

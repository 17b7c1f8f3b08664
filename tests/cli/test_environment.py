"""OpenMP's variables, ulimit, a container's limits and closed streams. A run ends, and its record is true."""

import json
import os
import signal
import subprocess
import time

import pytest

CORES = len(os.sched_getaffinity(0))
BINDINGS = ["OMP_PROC_BIND=true", "OMP_PROC_BIND=master", "OMP_PLACES=cores", "GOMP_CPU_AFFINITY=0"]
PRINTS_ITS_THREADS = """
#define _GNU_SOURCE
#include <mpi.h>
#include <sched.h>
#include <stdio.h>
int main(void) {
  MPI_Init(NULL, NULL);
#pragma omp parallel
  {
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    printf("%d of %d\\n", sched_getcpu(), CPU_COUNT(&cores));
  }
  MPI_Finalize();
}
"""
CALLS_BLAS = """
#include <cblas.h>
#include <kplab/kernel.hpp>
void kplab::v1::gemm(Input a, Input b, Output c) {
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, c.rows, c.cols, a.cols, 1, a.data, a.stride, b.data,
              b.stride, 0, c.data, c.stride);
}
"""
needs_two_cores = pytest.mark.skipif(CORES < 2, reason="one core cannot show that another is lost")


def variables(setting):
    return dict([setting.split("=")])


def in_shell(kplab, script, *words, through=(), **how):
    """In the script, "$@" is kplab and the words."""
    return kplab.start([*through, "bash", "-c", script, "bash", kplab.executable, *words], **how)


def after_mounting(kplab, mounts, *words):
    unshare = ["unshare", "--map-root-user", "--mount"]
    if kplab.start([*unshare, "true"]).returncode != 0:
        pytest.skip("this system does not let users make namespaces")
    env = {"MPIEXEC": kplab.mpiexec}
    return in_shell(kplab, f'{mounts} && exec "$@"', *words, through=unshare, env=env)


def json_of(result):
    assert result.returncode == 0, result.stdout + result.stderr
    return json.loads(result.stdout)


def records(kplab):
    return [json.loads(line) for line in (kplab.folder / "r.jsonl").read_text().splitlines()]


@needs_two_cores
@pytest.mark.parametrize("binding", BINDINGS)
def test_binding_loses_no_core(kplab, binding):
    env = {**variables(binding), "MPIEXEC": kplab.mpiexec}
    assert kplab.run("sweep", "sum", "--ranks", "1,2", "--output", "r.jsonl", env=env).returncode == 0
    for record in records(kplab):
        assert record["machine"]["cores"] == sum(rank["threads"] for rank in record["per_rank"]) == CORES
        assert not record["oversubscribed"]
    assert json_of(kplab.run("doctor", "--json", env=env))["hosts"][0]["cores"] == CORES


@needs_two_cores
def test_a_programs_bound_ranks_get_cores_of_their_own(kplab):
    (kplab.folder / "p.c").write_text(PRINTS_ITS_THREADS)
    words = ["run", "p.c", "--ranks", 2, "--threads", 1]
    first, second = kplab.run(*words, env={"OMP_PROC_BIND": "true"}).stdout.splitlines()
    assert first != second and first.endswith(" of 1") and second.endswith(" of 1")
    assert kplab.run(*words).stdout.count(f" of {CORES}\n") == 2


@pytest.mark.parametrize(
    ("setting", "threads"),
    [
        ("OMP_THREAD_LIMIT=1", 1),
        ("OMP_THREAD_LIMIT=2", 2),
        ("OMP_MAX_ACTIVE_LEVELS=0", 1),
        ("OMP_DYNAMIC=true", 3),
    ],
)
def test_the_record_has_the_threads_that_openmp_allows(kplab, setting, threads):
    env = {**variables(setting), "OMP_WAIT_POLICY": "passive"}
    result = kplab.run("gemm", "--n", 200, "--impl", "blas", "--threads", 3, "--repeat", 1, "--json", env=env)
    record = json_of(result)
    assert record["threads"] == record["per_rank"][0]["threads"] == threads
    assert record["oversubscribed"] == (threads > CORES)
    assert (setting.split("=")[0] in result.stderr) == (threads < 3)

    (kplab.folder / "p.c").write_text(PRINTS_ITS_THREADS)
    record = json_of(kplab.run("run", "p.c", "--threads", 3, "--json", env=env))
    assert record["threads"] == record["stdout"].count("\n") == threads


def test_debug_keeps_the_threads_that_a_race_needs(kplab):
    (kplab.folder / "p.c").write_text(
        "int main(void) {\n  static volatile int sum;\n#pragma omp parallel\n  sum += 1;\n}\n"
    )
    result = kplab.run("debug", "p.c", "--json", env={"OMP_THREAD_LIMIT": "1"})
    assert "race" in [finding["kind"] for finding in json.loads(result.stdout)["findings"]]


@pytest.mark.parametrize("limit", ["-v", "-d"])
def test_threads_fit_in_a_limit_on_memory(kplab, limit):
    def run(*words, **env):
        env["OMP_WAIT_POLICY"] = "passive"
        return in_shell(kplab, f'ulimit {limit} 1000000; exec "$@"', *words, "--repeat", 1, "--json", env=env)

    assert json_of(run("sum", "--threads", 8))["threads"] == 8
    assert 1 < json_of(run("sum", "--threads", 8, OMP_STACKSIZE="100M"))["threads"] < 8
    (kplab.folder / "mine.cpp").write_text(CALLS_BLAS)
    for impl in ("blas", "mine.cpp"):
        result = run("gemm", "--n", 300, "--impl", impl, "--threads", 8)
        assert json_of(result)["threads"] < 8 and "ulimit" in result.stderr
    result = run("conv", "--n", 300, "--impl", "im2col", "--threads", 8)
    assert result.returncode == 3 and "ulimit" in result.stderr
    advice = result.stderr.split()[-2:]
    assert json_of(run("conv", "--n", 300, "--impl", "im2col", *advice))["threads"] == int(advice[1])


@pytest.mark.parametrize("kilobytes", [180_000, 250_000, 280_000, 320_000, 360_000, 500_000])
def test_under_any_limit_on_memory_a_run_ends_or_names_the_limit(kplab, kilobytes):
    for words in (["--version"], ["sum"], ["gemm", "--n", 200, "--impl", "blas", "--repeat", 1]):
        result = in_shell(kplab, f'ulimit -v {kilobytes}; exec "$@"', *words, timeout=60)
        assert result.returncode == 0 or (result.returncode == 3 and "kplab: ulimit -v" in result.stderr)


@needs_two_cores
@pytest.mark.parametrize(
    ("line", "files", "cores"),
    [
        ("0::/", {"cpu.max": "100000 100000"}, 1),
        ("0::/", {"cpu.max": "max 100000"}, CORES),
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/a/b", {"a/cpu.max": "5000 50000", "a/b/cpu.max": "max 100000"}, 1),
        ("3:cpu,cpuacct:/a", {"cpu/a/cpu.cfs_quota_us": "100000", "cpu/a/cpu.cfs_period_us": "100000"}, 1),
        ("3:cpu,cpuacct:/a", {"cpu/a/cpu.cfs_quota_us": "-1", "cpu/a/cpu.cfs_period_us": "100000"}, CORES),
    ],
)
def test_a_control_groups_quota_counts_as_cores(kplab, line, files, cores):
    mounts = pretend_control_group(kplab, line, files)
    record = json_of(after_mounting(kplab, mounts, "sum", "--json"))
    assert record["threads"] == record["machine"]["cores"] == cores
    assert json_of(after_mounting(kplab, mounts, "sum", "--threads", 2, "--json"))["oversubscribed"] == (
        cores == 1
    )


def pretend_control_group(kplab, line, files):
    (kplab.folder / "line").write_text(f"{line}\n")
    for name, text in files.items():
        path = kplab.folder / "groups" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{text}\n")
    return "mount --bind groups /sys/fs/cgroup && mount --bind line /proc/$$/cgroup"


@needs_two_cores
def test_the_doctor_and_a_program_keep_to_the_quota(kplab):
    mounts = pretend_control_group(kplab, "0::/", {"cpu.max": "100000 100000"})
    assert json_of(after_mounting(kplab, mounts, "doctor", "--json"))["hosts"][0]["cores"] == 1
    (kplab.folder / "p.c").write_text(PRINTS_ITS_THREADS)
    record = json_of(after_mounting(kplab, mounts, "run", "p.c", "--json"))
    assert record["threads"] == record["stdout"].count("\n") == 1


@pytest.mark.parametrize(
    ("options", "is_named"), [("size=64k", True), ("ro", True), ("size=16m", True), ("size=64m", False)]
)
def test_the_doctor_names_a_small_shared_memory(kplab, options, is_named):
    result = after_mounting(kplab, f"mount -t tmpfs -o {options} shm /dev/shm", "doctor", "--json")
    findings = {finding["id"]: finding for finding in json.loads(result.stdout)["findings"]}
    assert ("shm-small" in findings) == is_named and "job-failed" not in findings
    # Whether a job needs that memory depends on the MPI.
    assert result.returncode == (3 if is_named and findings["shm-small"]["severity"] == "fault" else 0)


@pytest.mark.parametrize("closed", [">&-", "2>&-", "<&-", "<&- >&- 2>&-"])
def test_a_closed_stream_takes_nothing_from_the_records(kplab, closed):
    words = ["sweep", "gemm", "--n", "0,5", "--ranks", "1,2", "--output", "r.jsonl"]
    assert in_shell(kplab, f'exec "$@" {closed}', *words).returncode == 2
    assert [record["status"] for record in records(kplab)] == ["failed", "failed", "ok", "ok"]


def test_children_get_their_input_when_kplabs_own_is_closed(kplab):
    assert kplab.run("sweep", "sum", "--n", "5,6", "--output", "r.jsonl").returncode == 0
    assert in_shell(kplab, 'exec "$@" <&-', "report", "r.jsonl").returncode == 0
    assert "<svg" in (kplab.folder / "report.html").read_text()
    (kplab.folder / "p.c").write_text(
        "#include <unistd.h>\nint main(void) { char letter; return read(0, &letter, 1) != 0; }\n"
    )
    assert in_shell(kplab, 'exec "$@" <&-', "run", "p.c").returncode == 0


NO_NAMELESS_FILES = """
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
int refuse(const char* path, int flags, int mode) __asm__("open");
int refuse(const char* path, int flags, int mode) {
  errno = EOPNOTSUPP;
  return (flags & O_TMPFILE) == O_TMPFILE ? -1 : openat(AT_FDCWD, path, flags, mode);
}
"""


def is_writing(process, folder):
    descriptors = f"/proc/{process.pid}/fd"
    try:
        paths = [f"{descriptors}/{name}" for name in os.listdir(descriptors)]
        return any(os.readlink(path).startswith(f"{folder}/") and os.stat(path).st_size for path in paths)
    except FileNotFoundError:
        return False


@pytest.mark.parametrize("like_nfs", [False, True])
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_in_mid_write_leaves_only_the_old_file(kplab, ending, like_nfs):
    env = dict(os.environ)
    if like_nfs:
        (kplab.folder / "nfs.c").write_text(NO_NAMELESS_FILES)
        assert kplab.start(["cc", "-shared", "-fPIC", "nfs.c", "-o", "nfs.so"]).returncode == 0
        env["LD_PRELOAD"] = str(kplab.folder / "nfs.so")
    folder = kplab.folder / "out"
    folder.mkdir()
    (folder / "c.csv").write_text("old")
    words = ["gemm", "--n", "5000", "--k", "1", "--threads", "1", "--repeat", "1", "--output", "c.csv"]
    with subprocess.Popen(
        [kplab.executable, *words],
        cwd=folder,
        env=env,
        preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not is_writing(process, folder):
            time.sleep(0.002)
        had_a_name = len(os.listdir(folder)) == 2
        process.send_signal(ending)
        assert process.wait(60) == -ending
    assert had_a_name or not like_nfs
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"c.csv": "old"}

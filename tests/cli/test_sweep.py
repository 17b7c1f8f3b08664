"""sweep: combinations, resuming, and runs that fail, hang or do not fit."""

import contextlib
import json
import os
import pty
import signal
import subprocess
import time
from pathlib import Path

import pytest

SWEEP = ["sweep", "sum", "--n", "10", "--ranks", "1-3", "--output", "r.jsonl"]


def records(kplab):
    return [json.loads(line) for line in (kplab.folder / "r.jsonl").read_text().splitlines()]


def statuses(kplab):
    return [(record["ranks"], record["status"]) for record in records(kplab)]


def launcher(kplab, on_two_ranks):
    """The environment for a launcher that is the real one, except on two ranks."""
    script = kplab.folder / "launcher"
    script.write_text(
        f'#!/bin/sh\ncase "$*" in *"-n 2 "*) {on_two_ranks};; esac\nexec {kplab.mpiexec} "$@"\n'
    )
    script.chmod(0o755)
    return {"MPIEXEC": str(script)}


# Like a rank, the sleeper has a session of its own; and it ignores the request to stop.
HANG = "setsid sh -c \"trap '' TERM; echo \\$\\$ >pid.new; mv pid.new pid; exec sleep 100\" & wait"


def sleeper_lives(kplab):
    return Path("/proc", (kplab.folder / "pid").read_text().strip()).exists()


def test_every_combination_is_recorded_once(kplab):
    words = [
        "sweep",
        "dot",
        "--n",
        "5,7",
        "--fill",
        "1,2",
        "--fill",
        "ones",
        "--ranks",
        "1,2",
        "--output",
        "r.jsonl",
    ]
    first = kplab.run(*words)
    assert first.returncode == 0, first.stderr
    assert "[8/8]" in first.stdout and "\r" not in first.stderr and "\033" not in first.stderr
    assert sorted((r["shape"]["n"], r["ranks"], r["value"]) for r in records(kplab)) == [
        (n, ranks, n * product) for n in (5, 7) for ranks in (1, 2) for product in (1, 2)
    ]
    before = records(kplab)
    assert "8 of 8 runs already" in kplab.run(*words).stdout
    assert records(kplab) == before


def test_a_torn_last_line_is_kept_and_its_run_is_made_again(kplab):
    kplab.run(*SWEEP)
    path = kplab.folder / "r.jsonl"
    torn = path.read_text()[:-40]
    path.write_text(torn)
    result = kplab.run(*SWEEP)
    assert result.returncode == 0 and "line 3" in result.stderr
    assert path.read_text().startswith(torn + "\n")
    assert [json.loads(line)["ranks"] for line in path.read_text().splitlines()[3:]] == [3]


def test_an_edited_file_is_a_new_run_and_its_name_stays_text(kplab):
    name = "a,b $(touch made) 'x'.csv"
    for numbers in ("1,2,3", "1,2,3", "1,2,4"):
        (kplab.folder / name).write_text(numbers)
        assert kplab.run("sweep", "sumsq", "--a", name, "--ranks", "2", "--output", "r.jsonl").returncode == 0
    assert [record["value"] for record in records(kplab)] == [14, 21]
    assert not (kplab.folder / "made").exists()


def test_a_failed_run_is_recorded_and_tried_again(kplab):
    broken = launcher(kplab, "echo cable unplugged >&2; exit 9")
    for _ in range(2):
        assert kplab.run(*SWEEP, env=broken).returncode == 3
        assert statuses(kplab) == [(1, "ok"), (2, "failed"), (3, "ok")]
    assert "cable unplugged" in records(kplab)[1]["reason"]
    assert kplab.run(*SWEEP).returncode == 0
    assert statuses(kplab)[3:] == [(2, "ok")]


def test_a_refused_value_fails_its_own_run(kplab):
    result = kplab.run("sweep", "gemm", "--n", "4", "--impl", "nonsense,serial", "--output", "r.jsonl")
    assert result.returncode == 2
    assert statuses(kplab) == [(1, "failed"), (1, "ok")]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("gemm --impl blaas", "--impl takes one of"),
        ("gemm --schedule overlpa", "--schedule takes one of"),
        ("pool --op mean", "--op takes one of"),
        ("conv --filter sobel", "no file 'sobel'"),
        ("gemm --threads 0", "--threads takes"),
        ("gemm --impl absent.cpp", "cannot read absent.cpp"),
        ("gemm --impl broken.cpp", "broken.cpp does not compile"),
        ("dot --a absent.csv", "cannot read absent.csv"),
        ("mpi helo", "no lesson 'helo'"),
    ],
)
def test_a_mistyped_word_of_every_run_is_one_error(kplab, words, cause):
    (kplab.folder / "broken.cpp").write_text("oops")
    result = kplab.run("sweep", *words.split(), "--ranks", "1-9", "--output", "r.jsonl")
    assert (result.returncode, result.stdout) == (2, "") and cause in result.stderr.splitlines()[-1]
    assert os.listdir(kplab.folder) == ["broken.cpp"]


def test_a_mistyped_word_of_some_runs_is_tried_once(kplab):
    result = kplab.run("sweep", "gemm", "--n", "4-6", "--impl", "blaas,serial", "--output", "r.jsonl")
    assert result.returncode == 2 and (result.stdout + result.stderr).count("takes one of") == 1
    assert statuses(kplab) == [(1, "failed"), (1, "ok")] * 3
    assert [record["sweep"]["wall_seconds"] > 0 for record in records(kplab)[::2]] == [True, False, False]


@pytest.mark.parametrize("command", ["sweep sum --n 1", "lab exam --quick", "check pi --impl hosts"])
@pytest.mark.parametrize("text", ["\ufefflocalhost\r\n", "localhost\uff1a2\n", "# none\n"])
def test_a_hostfile_that_the_launcher_would_misread_is_refused(kplab, command, text):
    (kplab.folder / "hosts").write_text(text, encoding="utf-8")
    message = kplab.refusal(*command.split(), "--hostfile", "hosts", env={"MPIEXEC": "/bin/false"})
    assert "hosts, line 1" in message and os.listdir(kplab.folder) == ["hosts"]


def test_the_quickest_go_first_and_many_skipped_runs_take_few_lines(kplab):
    sizes = ",".join(map(str, range(1000, 0, -1)))
    result = kplab.run("sweep", "sum", "--n", sizes, "--budget", "0.001s", "--output", "r.jsonl")
    assert result.returncode == 0 and result.stdout.count("\n") < 30 and "1000 skipped" in result.stdout
    assert [record["shape"]["n"] for record in records(kplab)] == list(range(1, 1001))
    assert len(records(kplab)[0]["sweep"]["parent"]) < len(sizes)


def test_a_wrong_result_gives_status_1(kplab):
    wrong = launcher(kplab, f'{kplab.mpiexec} "$@" | sed s/\\"ok\\"/\\"wrong\\"/; exit 1')
    assert kplab.run(*SWEEP, env=wrong).returncode == 1
    assert statuses(kplab) == [(1, "ok"), (2, "wrong"), (3, "ok")]


def test_a_hung_run_is_ended_whole_and_the_rest_go_on(kplab):
    assert kplab.run(*SWEEP, "--timeout", "4s", env=launcher(kplab, HANG)).returncode == 3
    assert statuses(kplab) == [(1, "ok"), (2, "timeout"), (3, "ok")]
    assert not sleeper_lives(kplab)


def test_a_job_that_hangs_after_its_record_is_not_waited_for(kplab):
    lingering = launcher(kplab, f'{kplab.mpiexec} "$@"; {HANG}')
    assert kplab.run(*SWEEP, env=lingering, timeout=60).returncode == 0
    assert statuses(kplab) == [(1, "ok"), (2, "ok"), (3, "ok")]
    assert not sleeper_lives(kplab)


def test_a_cluster_that_stops_answering_ends_the_sweep(kplab):
    (kplab.folder / "hosts").write_text("localhost\n")
    words = ["sweep", "sum", "--ranks", "2,3", "--hostfile", "hosts", "--output", "r.jsonl"]
    result = kplab.run(*words, env=launcher(kplab, "echo No route to host >&2; exit 255"))
    assert result.returncode == 3 and "kplab doctor --hostfile hosts" in result.stderr
    assert statuses(kplab) == [(2, "failed")]


def test_ctrl_c_keeps_the_finished_runs_and_ends_the_job(kplab):
    environment = {**os.environ, **launcher(kplab, HANG)}
    with subprocess.Popen([kplab.executable, *SWEEP], cwd=kplab.folder, env=environment) as sweep:
        try:
            deadline = time.monotonic() + 60
            while not (kplab.folder / "pid").exists() and time.monotonic() < deadline:
                time.sleep(0.05)
            assert statuses(kplab) == [(1, "ok")]
            assert "another sweep" in kplab.refusal(*SWEEP)
        finally:
            sweep.send_signal(signal.SIGINT)
        assert sweep.wait(60) == 130
    assert not sleeper_lives(kplab)
    assert kplab.run(*SWEEP).returncode == 0
    assert statuses(kplab) == [(1, "ok"), (2, "ok"), (3, "ok")]


def test_what_the_budget_does_not_cover_is_skipped_without_figures(kplab):
    words = ["sweep", "sum", "--ranks", "2,3", "--output", "r.jsonl"]
    assert kplab.run(*words, "--budget", "0.5s", env=launcher(kplab, HANG)).returncode == 0
    assert statuses(kplab) == [(2, "skipped"), (3, "skipped")]
    assert all(record["seconds"] is None and record["gflops"] is None for record in records(kplab))
    assert kplab.run(*words).returncode == 0
    assert statuses(kplab)[2:] == [(2, "ok"), (3, "ok")]


def test_ending_a_job_spares_the_shells_own_children(kplab):
    line = f"exec {kplab.executable} sweep sum --ranks 2 --timeout 0.2 > >(cat)"
    assert "1 timeout" in kplab.start(["bash", "-c", line], env=launcher(kplab, HANG)).stdout


def test_a_terminal_gets_a_progress_bar(kplab):
    ours, theirs = pty.openpty()
    subprocess.run(
        [kplab.executable, *SWEEP],
        cwd=kplab.folder,
        env={**os.environ, "TERM": "xterm"},
        stdout=subprocess.DEVNULL,
        stderr=theirs,
        timeout=120,
        check=True,
    )
    os.close(theirs)
    shown = b""
    with contextlib.suppress(OSError):
        while chunk := os.read(ours, 4096):
            shown += chunk
    os.close(ours)
    assert b"[######..............] 1/3" in shown
    assert shown.endswith(b"\r\033[K")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("nothing", "takes one of gemm"),
        ("gemm --stride 2", "gemm has no option --stride"),
        ("gemm --n 1 2", "no spaces"),
        ("gemm --n 4-1", "--n takes"),
        ("gemm --ranks 0", "--ranks takes"),
        ("gemm --n 1-1000 --seed 1-1000", "at most 10000"),
        ("gemm --budget soon", "--budget takes"),
        ("gemm --hostfile absent", "absent"),
        ("gemm --output mine.cpp", ".jsonl"),
        ("gemm --output absent/r.jsonl", "folder does not exist"),
        ("mpi", "needs LESSON"),
    ],
)
def test_bad_usage_is_refused_before_anything_runs(kplab, words, cause):
    assert cause in kplab.refusal("sweep", *words.split())
    assert not list(kplab.folder.iterdir())


def test_launchers_that_cannot_work(kplab):
    assert "starts mpiexec itself" in kplab.refusal("sweep", "sum", ranks=2)
    assert "MPIEXEC" in kplab.refusal("sweep", "sum", "--ranks", "2", env={"MPIEXEC": "/absent"}, status=3)

"""A board that is lost in mid-run ends every job that uses it, and nothing is left running."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from testbed.machine import wait_until

# The documented 20 seconds of silence, and 10 more for a sweep's probe, with room for a busy machine.
JOB_SECONDS, SWEEP_SECONDS = 20 + 25, 30 + 25
# A student's program that never ends. Its ranks spin in MPI, or else sleep and send nothing.
ENDLESS = r"""
#include <mpi.h>
#include <unistd.h>
int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    MPI_Barrier(MPI_COMM_WORLD);
    if (argc == 2) sleep(25);
    while (argc != 2) MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
"""
LIMIT = "timeout -s KILL 120 nice"
RUN_SH = f"{LIMIT} bash run.sh gemm 2"
SWEEP = f"{LIMIT} kplab sweep gemm --n 600,601 --impl serial --repeat 5000"
SWEEP += " --threads 1 --ranks 2 --hostfile hostfile"
LEFT = "ps -u openEuler -o args= | grep -E 'hydra|mpiexec|kplab|gemm' || true"


@pytest.fixture(scope="module")
def lab(openeuler):
    for board in openeuler.boards:
        openeuler.as_student(
            board,
            f"mkdir lost && cd lost && cat >gemm.c <<'END'{ENDLESS}END\n"
            r"mpicc gemm.c -o gemm && cp ../matrix/run.sh . && printf 'kp-pro1\nkp-pro2\n' >hostfile",
        )
    yield openeuler
    for board in openeuler.boards:
        board.run("rm -r ~openEuler/lost")


def start(lab, board, name, command):
    """Its output and its status stay on the board, since the login may be cut too."""
    script = (
        f"cd lost && rm -f {name}.status *.jsonl && {{ {command} >{name}.log 2>&1; echo $? >{name}.status; }}"
    )
    with suppress(AssertionError):
        lab.as_student(board, script)


def ending(board, name, since, bound):
    """Status and output. The job must end within `bound` seconds."""
    path = f"~openEuler/lost/{name}"
    wait_until(lambda: board.succeeds(f"test -s {path}.status"), f"{name} to end")
    seconds = float(board.run(f"date -r {path}.status +%s.%N")) - since
    print(f"{name} ended after {seconds:.1f} s")
    assert seconds < bound
    return int(board.run(f"cat {path}.status")), board.run(f"cat {path}.log")


def await_ranks(lab, count):
    """Each rank has its connection to the other board, so the job is past its start."""
    connected = """ss -Htnp state established | grep -oE '"(gemm|kplab)",pid=[0-9]+' | sort -u | wc -l"""
    wait_until(lambda: all(int(board.run(connected)) == count for board in lab.boards), "the ranks to start")


def assert_nothing_left(board, since):
    while board.run(LEFT) and time.time() - since < SWEEP_SECONDS:
        time.sleep(0.5)
    assert board.run(LEFT) == ""


def assert_both_commands_end(board, since):
    status, output = ending(board, "run", since, JOB_SECONDS)
    assert status != 0 and "kplab: lost kp-pro2" in output, output
    status, output = ending(board, "sweep", since, SWEEP_SECONDS)
    assert status == 3 and "failed: lost kp-pro2" in output and "does not answer" in output, output
    assert "[2/2]" not in output
    assert_nothing_left(board, since)


@contextmanager
def unplugged(lab, board):
    lab.pc.run(f"ip link set {board.wire} down")
    try:
        yield time.time()
    finally:
        board.plug_in()


def test_a_cut_cable_ends_the_jobs_on_both_sides(lab):
    first, second = lab.boards
    with ThreadPoolExecutor() as jobs:
        jobs.submit(start, lab, first, "run", RUN_SH)
        jobs.submit(start, lab, first, "sweep", SWEEP)
        jobs.submit(start, lab, second, "plain", f"{LIMIT} mpiexec -f hostfile -n 2 ./gemm")
        await_ranks(lab, 3)
        with unplugged(lab, second) as since:
            assert_both_commands_end(first, since)
            status, output = ending(second, "plain", since, JOB_SECONDS)
            assert status != 0 and "kplab: lost kp-pro1" in output, output
            assert_nothing_left(second, since)


def test_a_dead_board_ends_the_jobs_but_a_quiet_job_goes_on(lab):
    first, second = lab.boards
    # A frozen board says no goodbye, as one without power says none. Its kernel even goes on answering.
    freezer = Path(f"/proc/{lab.pc.pid}/root/sys/fs/cgroup/board{second.number}/cgroup.freeze")
    # This one reaches its own board through ssh, and outlasts the 20 seconds without a word.
    quiet = f"HYDRA_LAUNCHER_AUTOFORK=0 {LIMIT} mpiexec -hosts kp-pro1 -n 2 ./gemm quietly"
    with ThreadPoolExecutor() as jobs:
        jobs.submit(start, lab, first, "run", RUN_SH)
        jobs.submit(start, lab, first, "sweep", SWEEP)
        await_ranks(lab, 2)
        jobs.submit(start, lab, first, "quiet", quiet)
        freezer.write_text("1")
        try:
            since = time.time()
            wait_until(lambda: first.succeeds("pgrep -f '[k]plab-ssh --proxy'"), "the quiet job's watcher")
            assert ending(first, "quiet", since, SWEEP_SECONDS) == (0, "")
            assert_both_commands_end(first, since)
        finally:
            freezer.write_text("0")
    assert_nothing_left(second, time.time())


def test_a_jobs_input_and_status_pass_through(lab):
    command = f"echo 7 | {LIMIT} mpiexec -hosts kp-pro2 -n 1 sh -c 'read n; hostname; exit $n'; echo $?"
    assert lab.as_student(lab.boards[0], command).split() == ["kp-pro2", "7"]

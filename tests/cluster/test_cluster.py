"""What a class finds after site.yml and a restart, on both kinds of system."""

import json
import re

import pytest
from testbed.lab import NAMES

ADDRESSES = ("192.168.10.78", "192.168.10.178")
LIMIT = "timeout -k 10 500"
STUDENT_PROGRAM = r"""
#include <cblas.h>
#include <mpi.h>
#include <omp.h>
#include <cstdio>
int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    const float x[] = {1, -2, 3}, y[] = {4, 5, 6};
    float mine = cblas_sdot(3, x, 1, y, 1) * (omp_get_max_threads() > 0), sum = 0;
    MPI_Allreduce(&mine, &sum, 1, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    std::printf("%g\n", sum);
    MPI_Finalize();
}
"""


def test_the_run_ends_with_what_to_type_next(cluster):
    assert cluster.first_run.says("mpiexec -f hostfile -n 4 kplab gemm")
    assert cluster.first_run.says("factory password still works on kp-pro2") == (
        cluster.flavour == "openeuler"
    )


def test_names_and_addresses_last(cluster):
    for board, name, address in zip(cluster.boards, NAMES, ADDRESSES):
        assert board.addresses() == [f"{address}/24"]
        assert board.run("hostname") == name
        assert len(board.run("nmcli -g TYPE connection | grep ethernet").split()) == 1
        for peer, peer_address in zip(NAMES, ADDRESSES):
            assert set(board.run(f"getent ahostsv4 {peer} | cut -d' ' -f1").split()) == {peer_address}


def test_clones_get_keys_and_ids_of_their_own(cluster):
    for path in ("/etc/machine-id", "/etc/ssh/ssh_host_*key.pub", "~openEuler/.ssh/id_kplab.pub"):
        first, second = (set(board.run(f"cut -d' ' -f2 {path}").split()) for board in cluster.boards)
        assert first and second and not first & second
    keys = [board.run("cut -d' ' -f1,2 /etc/ssh/ssh_host_ed25519_key.pub") for board in cluster.boards]
    assert sorted(cluster.known_hosts.read_text().splitlines()) == [
        f"{n} {key}" for n, key in zip(NAMES, keys)
    ]
    assert not cluster.pc.succeeds("grep -r 'BEGIN OPENSSH PRIVATE' . /run/home")


def test_ssh_between_all_pairs_asks_and_prints_nothing(cluster):
    script = "; ".join(f"ssh -n -o BatchMode=yes {peer} hostname" for peer in NAMES + ADDRESSES)
    for board in cluster.boards:
        assert cluster.as_student(board, script).split() == list(NAMES + NAMES)


def test_nothing_is_world_writable(cluster):
    for board in cluster.boards:
        assert board.run("find /opt /etc /home ! -type l -perm -o+w") == ""
        assert board.run("find /opt/kplab -path /opt/kplab/build -prune -o ! -user root -print") == ""


def test_students_can_read_the_docs_and_the_sources(cluster):
    sums = "find README.md docs src/algorithms src/problems/lessons -type f -exec md5sum {} +"
    wanted = sorted(cluster.pc.run(sums).splitlines())
    for board in cluster.boards:
        assert (
            sorted(cluster.as_student(board, f"cd /opt/kplab/share/doc/kplab && {sums}").splitlines())
            == wanted
        )


def test_kplab_runs_across_the_wire(cluster):
    def received(port):
        return int(cluster.pc.run(f"cat /sys/class/net/{port}/statistics/tx_bytes"))

    before = received("wire2")
    gemm = "kplab gemm --n 1001 --schedule phases --repeat 1 --json"
    command = f"cd matrix && {LIMIT} mpiexec -f hostfile -n 4 {gemm} 2>/dev/null"
    record = json.loads(cluster.as_student(cluster.boards[0], command))
    assert record["check"]["passed"]
    assert [rank["host"] for rank in record["per_rank"]] == ["kp-pro1", "kp-pro1", "kp-pro2", "kp-pro2"]
    assert received("wire2") - before > 1001 * 1001 * 4


@pytest.mark.parametrize(
    ("arguments", "line"),
    [("gemm 4", "mpi matmul: "), ("conv 4 1", "mpi convolution: "), ("pooling 4", "mpi pooling: ")],
    ids=["gemm", "conv", "pooling"],
)
def test_the_handouts_script(cluster, arguments, line):
    output = cluster.as_student(cluster.boards[0], f"cd matrix && {LIMIT} bash run.sh {arguments}")
    assert re.search(f"^{line}[0-9]", output, re.M), output


def test_a_students_own_program_builds_and_runs(cluster):
    for board in cluster.boards:
        cluster.as_student(board, f"cat >x.cpp <<'END'{STUDENT_PROGRAM}END\nmpic++ -fopenmp x.cpp -lopenblas")
    command = f"bash -lc '{LIMIT} mpiexec -f matrix/hostfile -n 3 ./a.out'"
    assert cluster.as_student(cluster.boards[1], command).split() == ["36"] * 3


def test_a_second_run_changes_nothing(cluster, capsys):
    run = cluster.site().succeeded()
    assert run.changed() == dict.fromkeys(NAMES, 0), run.output
    # The one warning that is due: virtual boards have no Wi-Fi.
    assert run.output.count("[WARNING]") == run.output.count("[WARNING]: This board has no Wi-Fi"), run.output
    # A busy test machine makes the doctor warn, at some length.
    assert len(run.screen()) <= (60 if run.says("0 faults") else 24), run.output
    with capsys.disabled():
        print(f"(first run {cluster.first_run.seconds:.0f} s, second {run.seconds:.0f} s)", end=" ")


def test_a_dry_run_finds_nothing_to_do(openeuler):
    run = openeuler.site("--check").succeeded()
    assert run.changed() == dict.fromkeys(NAMES, 0), run.output


def test_other_lines_of_the_hosts_file_stay(debian):
    lines = [line.split() for line in debian.boards[0].run("cat /etc/hosts").splitlines()]
    assert lines[:4] == [
        ["127.0.0.1", "localhost"],
        ["127.0.1.1", "raspberrypi"],
        ["127.0.1.1", "old-name", "#", "mine"],
        ["10.0.0.1", "printer"],
    ]


def test_the_firewall_trusts_only_the_boards(openeuler):
    first, second = openeuler.boards
    second.run("systemd-run --collect --unit=listener python3 -m http.server 8000")
    connect = "timeout 60 bash -c ': </dev/tcp/192.168.10.178/{}'"
    first.run(f"for _ in $(seq 600); do {connect.format(8000)} && exit; sleep 0.2; done; false")
    assert not openeuler.pc.succeeds(connect.format(8000))
    assert openeuler.pc.succeeds(connect.format(22))
    assert sorted(second.run("firewall-cmd --zone=kplab --list-sources").split()) == sorted(ADDRESSES)
    second.run("systemctl stop listener")


def test_a_firewall_that_was_off_stays_off(debian):
    assert not debian.boards[0].succeeds("systemctl is-active firewalld")

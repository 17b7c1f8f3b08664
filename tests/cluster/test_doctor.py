"""Breaks one thing at a time, and sees kplab doctor name it, and nothing else."""

import json
from contextlib import contextmanager

import pytest

SITE = "ansible-playbook site.yml"
# Stands in for parts of libraries.
SHIM = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <time.h>
#if defined BLAS
void cblas_sgemm() {}
#elif defined CLOCK
// The boards share this machine's clock. So this board's is a file with how far it is ahead, in seconds.
static int true_time(clockid_t id, struct timespec* now) {
    return ((int (*)(clockid_t, struct timespec*))dlsym(RTLD_NEXT, "clock_gettime"))(id, now);
}
int clock_gettime(clockid_t id, struct timespec* now) {
    int status = true_time(id, now);
    long ahead = 0;
    FILE* file = id == CLOCK_REALTIME ? fopen("/run/clock-ahead", "r") : NULL;
    if (file) fscanf(file, "%ld", &ahead), fclose(file);
    return now->tv_sec += ahead, status;
}
int clock_settime(clockid_t id, const struct timespec* wanted) {
    struct timespec now;
    FILE* file = fopen("/run/clock-ahead", "w");
    if (!file || true_time(id, &now)) return -1;
    return fprintf(file, "%ld", wanted->tv_sec - now.tv_sec), fclose(file);
}
#endif
"""


def examine(lab, before="true", hostfile="hostfile"):
    """The exit status and the report of the doctor on kp-pro1."""
    timed = f"SECONDS=0; kplab doctor --hostfile {hostfile} --json; echo $? $SECONDS"
    report, ending = lab.as_student(lab.boards[0], f"cd matrix; {before}; {timed}").splitlines()[-2:]
    status, seconds = map(int, ending.split())
    assert seconds <= 30
    return status, json.loads(report)


def findings(report):
    """A busy test machine slows the virtual links, and may have fewer cores than a board has slots."""
    return [
        finding
        for finding in report["findings"]
        if finding["id"] not in ("link-slow", "few-cores", "cores-busy")
    ]


def only_finding(lab, name, status, *words, **how):
    found_status, report = examine(lab, **how)
    assert ([finding["id"] for finding in findings(report)], found_status) == ([name], status), report
    (finding,) = findings(report)
    assert all(word in finding["cause"] for word in words), finding
    return finding


def assert_healthy(lab, **how):
    status, report = examine(lab, **how)
    assert (status, findings(report)) == (0, []), report
    return report


@contextmanager
def broken(machine, damage, repair):
    try:
        machine.run(damage)
        yield
    finally:
        machine.run(repair)


def changed_file(board, path, damage):
    """`damage` is a command that takes the file's path last."""
    kept = f"/root/kept-{path.rpartition('/')[2]}"
    return broken(board, f"cp -a {path} {kept} && {damage} {path}", f"mv {kept} {path}")


def at_login(board, line):
    return changed_file(board, "~openEuler/.bashrc", f"sed -i '1i {line}'")


def shim(board, part, *flags):
    compiler = f"gcc -shared -fPIC -D{part} /tmp/shim.c -o /opt/shim.so {' '.join(flags)}"
    return broken(board, f"cat >/tmp/shim.c <<'END'{SHIM}END\n{compiler}", "rm /tmp/shim.c /opt/shim.so")


OLDER_MPI = r"s/\x004\.0\.2\x00/\x003.2.1\x00/g"


@contextmanager
def login_with_another_mpi(board):
    copy = f"mkdir /opt/other && sed '{OLDER_MPI}' /opt/kplab/lib/libmpi.so >/opt/other/libmpi.so.12"
    export = "sed -i '1a export LD_LIBRARY_PATH=/opt/other:$LD_LIBRARY_PATH'"
    with broken(board, copy, "rm -r /opt/other"), changed_file(board, "~openEuler/.bashrc", export):
        yield


def sudo_without_password(board):
    """The printed fixes ask for it in a terminal, which a test does not have."""
    rule = "/etc/sudoers.d/zz-test"
    return broken(board, f"echo 'openEuler ALL=(ALL) NOPASSWD: ALL' >{rule}", f"rm {rule}")


def test_a_healthy_cluster(cluster):
    report = assert_healthy(cluster)
    assert [(host["name"], host["slots"], host["answered"]) for host in report["hosts"]] == [
        ("kp-pro1", 2, True),
        ("kp-pro2", 2, True),
    ]
    assert all(host["link_mbits_per_s"] > 0 for host in report["hosts"])


def test_a_board_that_is_down(openeuler):
    second = openeuler.boards[1]
    openeuler.pc.run(f"ip link set {second.wire} down")
    try:
        finding = only_finding(openeuler, "board-down", 3, "kp-pro2", "192.168.10.178")
    finally:
        second.plug_in()
    assert finding["hosts"] == ["kp-pro2"]


@pytest.mark.parametrize(("place", "direction"), [(1, "kp-pro1 to kp-pro2"), (0, "kp-pro2 to kp-pro1")])
def test_ssh_that_prompts(openeuler, place, direction):
    with changed_file(openeuler.boards[place], "~openEuler/.ssh/authorized_keys", "truncate -s0"):
        only_finding(openeuler, "ssh-prompts", 3, direction, "password")
    with changed_file(openeuler.boards[1 - place], "/etc/ssh/ssh_known_hosts", "truncate -s0"):
        only_finding(openeuler, "ssh-prompts", 3, direction, "host's key")


def test_sshd_that_is_stopped(openeuler):
    with broken(openeuler.boards[1], "systemctl stop ssh", "systemctl start ssh"):
        only_finding(openeuler, "ssh-refused", 3, "kp-pro2")


@pytest.mark.parametrize(
    ("place", "edit", "name", "cause"),
    [
        (0, "/kp-pro2/d", "name-unresolved", "on kp-pro1, the name kp-pro2"),
        (1, "/kp-pro1/d", "name-unresolved", "on kp-pro2, the name kp-pro1"),
        (0, "s/192.168.10.178/127.0.0.1/", "name-loopback", "on kp-pro1, the name kp-pro2"),
        (1, "s/192.168.10.178/127.0.1.1/", "name-loopback", "on kp-pro2, the name kp-pro2"),
        (1, "s/192.168.10.78/192.168.10.1/", "name-wrong", "on kp-pro2, the name kp-pro1"),
    ],
)
def test_names(openeuler, place, edit, name, cause):
    with changed_file(openeuler.boards[place], "/etc/hosts", f"sed -i '{edit}'"):
        only_finding(openeuler, name, 3, cause)


def test_a_machine_alone_whose_name_does_not_resolve_and_its_fix(openeuler):
    first = openeuler.boards[0]
    doctor = "unshare --uts sh -c 'hostname alone && . /opt/kplab/env.sh && kplab doctor --json'"
    with changed_file(first, "/etc/hosts", "touch"):
        (finding,) = findings(json.loads(first.attempt(doctor).stdout))
        assert (finding["id"], finding["hosts"]) == ("name-unresolved", ["alone"])
        first.run(finding["fix"])
        assert findings(json.loads(first.run(doctor))) == []


@pytest.mark.parametrize("place", [0, 1])
def test_a_firewall(openeuler, place):
    peer = ("192.168.10.178", "192.168.10.78")[place]
    command = f"firewall-cmd --zone=kplab --{{}}-source={peer}"
    with broken(openeuler.boards[place], command.format("remove"), command.format("add")):
        assert only_finding(openeuler, "firewall", 3)["hosts"] == [f"kp-pro{place + 1}"]


def test_a_firewall_that_rejects_ssh(openeuler):
    rule = "nft 'add table ip t; add chain ip t c { type filter hook input priority 0; };"
    rule += " add rule ip t c tcp dport 22 reject with icmp type admin-prohibited'"
    with broken(openeuler.boards[1], rule, "nft delete table ip t"):
        only_finding(openeuler, "firewall", 3, "kp-pro2 is on")


def test_a_malformed_hostfile_and_its_fix(openeuler):
    write = r"printf '\xef\xbb\xbfkp-pro1 slots=1\r\nkp-pro2 slots=1' >/tmp/hosts"
    finding = only_finding(openeuler, "hostfile-malformed", 2, "line 1", before=write, hostfile="/tmp/hosts")
    report = assert_healthy(openeuler, before=finding["fix"], hostfile="/tmp/hosts")
    assert [(host["name"], host["slots"]) for host in report["hosts"]] == [("kp-pro1", 1), ("kp-pro2", 1)]
    openeuler.boards[0].run("rm /tmp/hosts /tmp/hosts.old")


def test_another_mpis_launcher_and_its_fix(openeuler):
    write = "echo 'echo mpiexec OpenRTE 4.1.4' | install -D /dev/stdin /tmp/other/mpiexec"
    with broken(openeuler.boards[0], write, "rm -r /tmp/other"):
        before = "PATH=/tmp/other:$PATH"
        finding = only_finding(
            openeuler, "launcher-wrong", 3, "/tmp/other/mpiexec", "Open MPI", before=before
        )
        assert_healthy(openeuler, before=f"{before}; {finding['fix']}")


def test_overwritten_builds_and_their_fix(openeuler):
    """kplab is changed on the board that the doctor runs on, so a copy of that one would not be a fix."""
    first, second = openeuler.boards
    first.run("sed -i 's/All is well/All is fine/' /opt/kplab/bin/kplab")
    assert only_finding(openeuler, "kplab-differs", 3, "kp-pro2")["fix"] == SITE
    second.run(f"sed -i --follow-symlinks '{OLDER_MPI}' /opt/kplab/lib/libmpi.so")
    assert only_finding(openeuler, "mpi-differs", 3, "kp-pro2 loads MPICH 3.2.1")["fix"] == SITE
    second.run(
        "sed s/libopenblas.so.0/libtrueblas.so.0/ /opt/kplab/lib/libopenblas.so >/lib/libtrueblas.so.0"
    )
    with shim(second, "BLAS", "-Wl,--no-as-needed /lib/libtrueblas.so.0"):
        second.run("cp /opt/shim.so /opt/kplab/lib/libopenblas.so")
    fixes = {finding["id"]: finding["fix"] for finding in findings(examine(openeuler)[1])}
    assert fixes == {"mpi-differs": SITE, "blas-wrong": SITE}
    openeuler.site().succeeded()
    second.run("rm /lib/libtrueblas.so.0")
    assert_healthy(openeuler)
    assert first.succeeds("grep -q 'All is well' /opt/kplab/bin/kplab")


@pytest.mark.parametrize("place", [0, 1])
def test_a_login_that_loads_another_mpi_and_its_fix(openeuler, place):
    board = openeuler.boards[place]
    with login_with_another_mpi(board):
        status, report = examine(openeuler)
        # On the doctor's own board, mpiexec no longer matches either.
        finding, *warnings = findings(report)
        assert [other["id"] for other in warnings] == ["launcher-wrong"] * (place == 0)
        assert (status, finding["id"], finding["hosts"]) == (3, "mpi-differs", [f"kp-pro{place + 1}"])
        assert f"kp-pro{place + 1} loads MPICH 3.2.1" in finding["cause"]
        assert_healthy(openeuler, before=finding["fix"])
        board.run("rm ~openEuler/.bashrc.old")


def test_a_wrong_clock_and_its_fix(openeuler):
    second = openeuler.boards[1]
    behind = "echo -7230 >/run/clock-ahead && echo /opt/shim.so >/etc/ld.so.preload"
    with shim(second, "CLOCK"), broken(second, behind, "rm /etc/ld.so.preload /run/clock-ahead"):
        finding = only_finding(openeuler, "clock-skew", 0, "kp-pro2 is 2 h behind")
        with sudo_without_password(second):
            assert_healthy(openeuler, before=finding["fix"])


def test_a_slow_link_and_its_fix(openeuler):
    """The switch's port stays at 100 Mbit/s until it loses its carrier, and so negotiates again."""
    shape = "tc qdisc replace dev wire1 root tbf rate {0} burst 256kb latency 20ms"
    shape += " && " + shape.replace("wire1", "wire2")
    port = f"until ip link show wire1 | grep -q NO-CARRIER; do sleep 0.1; done; {shape.format('1gbit')}"
    with broken(openeuler.pc, shape.format("100mbit"), shape.format("1gbit")):
        status, report = examine(openeuler)
        (finding,) = [finding for finding in report["findings"] if finding["id"] == "link-slow"]
        assert (status, findings(report)) == (0, [])
        assert "kp-pro1 sends to kp-pro2" in finding["cause"]
        assert report["hosts"][0]["link_mbits_per_s"] < 150

        switch = openeuler.pc.start("timeout", "120", "sh", "-c", port, log=openeuler.folder / "switch.log")
        with sudo_without_password(openeuler.boards[0]):
            openeuler.as_student(openeuler.boards[0], finding["fix"])
        assert switch.wait() == 0
        assert assert_healthy(openeuler)["hosts"][0]["link_mbits_per_s"] > 150


def test_fewer_cores_than_slots_and_its_fix(openeuler):
    def few_cores(before):
        status, report = examine(openeuler, before, "/tmp/hosts")
        assert (status, findings(report)) == (0, [])
        return [finding for finding in report["findings"] if finding["id"] == "few-cores"]

    with at_login(openeuler.boards[1], "taskset -pc 0 $$ >/dev/null"):
        (finding,) = few_cores(r"printf 'kp-pro1:1\nkp-pro2:2\n' >/tmp/hosts")
        assert finding["cause"] == "kp-pro2 has 1 usable core for 2 slots"
        assert few_cores(finding["fix"]) == []
    openeuler.boards[0].run("rm /tmp/hosts /tmp/hosts.old")


def test_a_login_that_prints_and_its_fix(openeuler):
    first, second = openeuler.boards
    with changed_file(second, "~openEuler/.bashrc", "sed -i '1a echo Welcome'"):
        finding = only_finding(openeuler, "login-prints", 0, "kp-pro2", "Welcome")
        assert_healthy(openeuler, before=finding["fix"])
        openeuler.as_student(first, "scp matrix/hostfile kp-pro2:matrix/")
        second.run("rm ~openEuler/.bashrc.old")


def test_traffic_on_wifi(debian):
    with changed_file(debian.boards[0], "/etc/hosts", "sed -i s/192.168.10.178/192.168.20.12/"):
        only_finding(debian, "wifi", 0, "kp-pro1 reaches kp-pro2", "wlan0")


def test_site_yml_cures_what_it_is_named_for_and_prints_warnings(openeuler):
    first, second = openeuler.boards
    with (
        changed_file(first, "~openEuler/.ssh/authorized_keys", "truncate -s0"),
        changed_file(second, "/etc/hosts", "sed -i s/192.168.10.178/127.0.1.1/"),
    ):
        second.run("firewall-cmd --zone=kplab --remove-source=192.168.10.78")
        try:
            status, report = examine(openeuler)
        finally:
            with at_login(second, "taskset -pc 0 $$ >/dev/null"):
                run = openeuler.site().succeeded()
        assert status == 3
        assert {finding["id"]: finding["fix"] for finding in findings(report)} == dict.fromkeys(
            ["ssh-prompts", "name-loopback", "firewall"], SITE
        )
        assert run.says("warning few-cores") and run.says("kp-pro2 has 1 usable core for 2 slots")
        assert_healthy(openeuler)


def test_site_yml_fails_on_a_fault(openeuler):
    """One that it cannot cure: the lab user's own .bashrc loads another MPI."""
    with login_with_another_mpi(openeuler.boards[1]):
        openeuler.site().failed_with("fault mpi-differs")

"""Two clusters in one inventory, enrolled together and set up from a bundle."""

import pytest

WORKS = {"kp01": "works: ssh openEuler@192.168.10.11", "kp02": "works: ssh openEuler@192.168.10.13"}
PASSWORDS = ("openEuler", "openEuler", "only for kp02", "only for kp02")


def test_the_run_ends_with_a_line_for_each_cluster(classroom, capsys):
    assert classroom.first_run.clusters() == WORKS
    for board in classroom.boards:
        assert not board.succeeds("ls /opt/kplab/build/*/log")
        assert "gpgcheck=1" in board.run("cat /etc/yum.repos.d/openEuler.repo").split()
    with capsys.disabled():
        print(
            f"(enrolment {classroom.enrolment.seconds:.0f} s, site.yml {classroom.first_run.seconds:.0f} s)",
            end=" ",
        )


def test_each_cluster_has_its_own_hostfile_and_password(classroom):
    for board, password, cluster in zip(classroom.boards, PASSWORDS, ("kp01", "kp01", "kp02", "kp02")):
        hostfile = classroom.as_student(board, "cat matrix/hostfile", password=password)
        assert hostfile.split() == [f"{cluster}-pro1:2", f"{cluster}-pro2:2"]
    with pytest.raises(AssertionError, match="Permission denied"):
        classroom.as_student(classroom.boards[3], "true", password="openEuler")


def test_no_key_opens_another_cluster(classroom):
    ssh = "ssh -n -oBatchMode=yes -oStrictHostKeyChecking=no -oUserKnownHostsFile=/dev/null -i .ssh/id_kplab"
    script = f"for n in 11 12 13 14; do {ssh} 192.168.10.$n echo opens 2>&1 | grep -oE 'opens|denied'; done"
    for board, password in zip(classroom.boards, PASSWORDS):
        answers = classroom.as_student(board, script, password=password).split()
        own, other = (answers[:2], answers[2:]) if board.number <= 2 else (answers[2:], answers[:2])
        assert (own, other) == (["opens"] * 2, ["denied"] * 2)
    assert len({board.run("cat /etc/ssh/ssh_host_ed25519_key.pub") for board in classroom.boards}) == 4


def test_a_dead_board_fails_its_own_cluster_only(classroom):
    classroom.boards[0].unplug()
    try:
        run = classroom.site().failed_with("kp01-pro1 answers neither at 192.168.10.11 nor by its MAC")
    finally:
        classroom.boards[0].plug_in()
    assert run.clusters()["kp01"].startswith("FAILED on kp01-pro1.")
    assert run.clusters()["kp02"] == WORKS["kp02"]
    assert not any(run.changed().values())


def test_a_dead_board_without_a_mac_is_not_waited_for(classroom):
    classroom.boards[0].unplug()
    try:
        run = classroom.site("-e", "kplab_mac=", "--check").failed_with("kp01-pro1 answers neither")
    finally:
        classroom.boards[0].plug_in()
    assert not run.says("Plug in")
    assert run.clusters()["kp02"] == "looked at, and not changed"


def test_another_cluster_builds_when_the_first_board_cannot(classroom):
    first, _, third, fourth = classroom.boards
    source = classroom.checkout / "cmake/newer-than-the-bundle"
    source.touch()
    first.run("mv /usr/bin/rsync /root")
    try:
        run = classroom.site("--tags=deploy").failed_with("kp01-pro1 did not build kplab")
    finally:
        first.run("mv /root/rsync /usr/bin")
        source.unlink()
    assert run.clusters()["kp01"].startswith("FAILED on kp01-pro1, kp01-pro2.")
    assert run.clusters()["kp02"] == "the chosen tags are done"
    assert third.succeeds("test -e /opt/kplab/build/kplab/log")
    installed = "head -n 2 /opt/kplab/share/installed/kplab.json"
    assert third.run(installed) == fourth.run(installed) != first.run(installed)

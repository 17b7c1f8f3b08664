"""What can go wrong with a board from the factory. Each time, it must still answer at its old address."""

import shlex

import pytest
from testbed.machine import wait_until
from testbed.settings import signing_key

FACTORY_ADDRESS = ["192.168.10.8/24"]


def assert_not_moved(lab):
    assert lab.boards[0].addresses() == FACTORY_ADDRESS
    lab.pc.run("ssh-keyscan -T 60 192.168.10.8 | grep ed25519")


def test_several_boards_get_no_password(factory):
    lab = factory(boards=2)
    lab.site().failed_with("Several boards answer at 192.168.10.8", "one at a time")
    assert [board.password_attempts() for board in lab.boards] == [0, 0]
    assert not lab.known_hosts.exists()


def test_a_board_that_never_comes_is_named(factory):
    factory(boards=0).site(kplab_wait_seconds=1).failed_with("kp-pro1 answers neither at 192.168.10.78 nor")


def test_a_board_marked_as_another_host_is_refused(factory):
    lab = factory()
    lab.boards[0].run("mkdir /etc/kplab; echo kp-pro2 >/etc/kplab/host")
    lab.site().failed_with("is marked as kp-pro2, not kp-pro1")
    assert not lab.known_hosts.exists()
    assert_not_moved(lab)


def test_a_wrong_password_is_tried_once(factory):
    lab = factory()
    run = lab.site("-vvv", kplab_login_password="not-this-one", kplab_new_password="nor-this-one")
    run.failed_with("Cannot log in to 192.168.10.8 as openEuler", "kplab_login_password")
    assert lab.boards[0].password_attempts() == 1
    assert "this-one" not in run.output


def test_a_board_without_networkmanager_is_told_the_fix(factory):
    lab = factory()
    lab.boards[0].run("systemctl mask --now NetworkManager")
    lab.site().failed_with("NetworkManager is not running", "systemctl enable --now NetworkManager")
    assert_not_moved(lab)


@pytest.mark.parametrize(("flavour", "settings"), [("openeuler", {"kplab_gpgcheck": False}), ("debian", {})])
def test_a_board_that_cannot_reach_its_packages_is_told_the_fix(factory, flavour, settings):
    lab = factory(flavour)
    lab.boards[0].run("ip address flush dev wlan0 || true")
    lab.site(kplab_gateway="", **settings).failed_with("cannot reach its packages", "set kplab_wifi_ssid")
    assert_not_moved(lab)


def test_a_key_with_another_fingerprint_is_not_imported(factory):
    lab = factory()
    forged = {**signing_key("original"), "url": signing_key("later")["url"]}
    lab.site(kplab_repo_keys=[forged]).failed_with(f"not {forged['fingerprint']}", "kplab_gpgcheck")
    assert not lab.boards[0].succeeds("rpm -q gpg-pubkey")


def test_an_address_that_is_taken_is_left_alone(factory):
    lab = factory()
    lab.pc.run("ip address add 192.168.10.78/24 dev switch")
    lab.site().failed_with("192.168.10.78 is taken by another machine (02:00:00:00:10:01)")
    assert_not_moved(lab)


def test_a_board_returns_from_an_address_that_does_not_answer(factory):
    lab = factory()
    board = lab.boards[0]
    lab.pc.run("ip route add blackhole 192.168.10.78")
    lab.site(kplab_move_seconds=3).failed_with(
        "does not answer at 192.168.10.78", "goes back to 192.168.10.8"
    )
    wait_until(
        lambda: board.succeeds("journalctl -t nmcli -t sh | grep 'successfully deleted'"), "the way back"
    )
    assert board.run("journalctl -t sh").count("successfully activated") == 2
    assert "192.168.10.78" not in board.run("cat /etc/sysconfig/network-scripts/*")
    assert_not_moved(lab)


@pytest.mark.parametrize("flavour", ["openeuler", "debian"])
def test_a_dry_run_changes_nothing(factory, flavour):
    lab = factory(flavour)
    before = lab.boards[0].state()
    run = lab.site("--check", "--diff", kplab_admins=[{"name": "lisi"}], kplab_wifi_ssid="open").succeeded()
    assert min(run.changed().values()) > 10
    assert any("/etc/hostname" in line for line in before)
    assert lab.boards[0].state() == before
    assert not lab.known_hosts.exists()
    assert_not_moved(lab)


# A virtual board has the clock of the machine that runs it, so these two programs stand in for its own.
CLOCK = {
    "date": 'case $1 in --set=@*) echo "${1#*@}" >/run/clock-set ;; '
    "*) echo $(($(/bin/date +%s) + $(cat /run/off))) ;; esac",
    "timedatectl": "cat /run/synchronised",
}


def test_the_clock_is_set_only_when_badly_wrong(factory):
    lab = factory()
    board = lab.boards[0]
    for name, script in CLOCK.items():
        board.run(
            f"printf '#!/bin/sh\\n%s\\n' {shlex.quote(script)} | install /dev/stdin /usr/local/sbin/{name}"
        )
    for seconds_off, synchronised, is_set in [
        (-120, "no", False),
        (86400, "yes", False),
        (-(10**9), "no", True),
    ]:
        board.run(f"echo {seconds_off} >/run/off; echo {synchronised} >/run/synchronised")
        start = int(lab.pc.run("date +%s"))
        lab.site(kplab_gateway="").failed_with("cannot reach its packages")
        assert board.succeeds("test -e /run/clock-set") == is_set
    assert start <= int(board.run("cat /run/clock-set")) <= int(lab.pc.run("date +%s"))

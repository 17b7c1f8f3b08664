"""ansible/enroll.yml, on clones that are all at the factory's address."""

import json

import pytest

YES = ("-e", "kplab_yes=true")
CLASSROOM = "--inventory=inventory/classroom.yml"
SEATS = [
    ("kp01-pro1", "192.168.10.11", "kp01"),
    ("kp01-pro2", "192.168.10.12", "kp01"),
    ("kp02-pro1", "192.168.10.13", "kp02"),
    ("kp02-pro2", "192.168.10.14", "kp02"),
]


def seats_by_mac(lab, inventory=CLASSROOM):
    hosts = json.loads(lab.pc.run(f"ansible-inventory {inventory} --list 2>/dev/null"))["_meta"]["hostvars"]
    return {
        host["kplab_mac"]: (name, host["kplab_address"], host.get("kplab_cluster"))
        for name, host in hosts.items()
    }


def inventories(lab):
    return {path.name: path.read_bytes() for path in (lab.checkout / "inventory").glob("*.*")}


def assert_untouched(lab, before):
    assert all(board.password_attempts() == 0 for board in lab.boards)
    assert all(board.addresses() == ["192.168.10.8/24"] for board in lab.boards)
    assert inventories(lab) == before
    assert not lab.known_hosts.exists()


def test_four_clones_get_names_and_addresses(enrolled):
    assert seats_by_mac(enrolled) == {board.mac: seat for board, seat in zip(enrolled.boards, SEATS)}
    for board, (name, address, _) in zip(enrolled.boards, SEATS):
        assert (board.run("hostname"), board.addresses()) == (name, [f"{address}/24"])
        assert enrolled.enrolment.says(f"{board.mac} {name} {address} new")
    assert enrolled.enrolment.clusters() == dict.fromkeys(
        ("kp01", "kp02"), "enrolled, and ready for site.yml"
    )


def test_nothing_is_sent_or_changed_without_a_yes(factory):
    lab = factory(boards=2)
    before = inventories(lab)
    found = [board.mac for board in lab.boards]
    lab.enroll(CLASSROOM, answer="no").failed_with(*found, "Nothing was changed")
    lab.enroll(CLASSROOM).failed_with(*found, "-e kplab_yes=true")
    assert lab.enroll(CLASSROOM, "--check", *YES).succeeded().says("Factory boards found: 2")
    assert_untouched(lab, before)


def test_boards_with_one_mac_are_refused(factory):
    lab = factory(boards=1)
    lab.boot_together(2, mac="02:00:00:00:10:77")
    before = inventories(lab)
    lab.enroll(CLASSROOM, *YES).failed_with("2 boards have the same MAC, 02:00:00:00:10:77")
    assert_untouched(lab, before)


@pytest.mark.parametrize(
    ("interface", "message"),
    [
        ("eth9", "It has: switch, air"),
        ("air", "does not reach 192.168.10.8 straight through air"),
        ("switch", "No board answers at 192.168.10.8 on switch"),
    ],
    ids=["unknown", "elsewhere", "empty"],
)
def test_an_interface_without_boards_is_named(factory, interface, message):
    factory(boards=0).enroll(CLASSROOM, "-e", f"kplab_interface={interface}").failed_with(message)


def test_later_runs_keep_assignments_and_add_boards(factory):
    lab = factory("debian", boards=0)
    first, second, third = (lab.add_board(mac=f"12:00:00:00:10:{last}") for last in (30, 20, 10))
    lab.pc.run("ip address add 192.168.10.11/24 dev switch")
    first.plug_in()
    lab.enroll(*YES).succeeded()  # The shipped inventory's two lines have no board yet.

    second.plug_in()
    third.plug_in()
    attempts = first.password_attempts()
    lab.enroll(*YES).succeeded()
    seats = {
        first.mac: ("kp-pro1", "192.168.10.78", None),
        third.mac: ("kp-pro2", "192.168.10.178", None),
        second.mac: ("kp01-pro1", "192.168.10.12", "kp01"),
    }
    assert seats_by_mac(lab, "") == seats
    assert all(board.addresses() == [f"{seats[board.mac][1]}/24"] for board in lab.boards)
    assert first.password_attempts() == attempts

    before = inventories(lab)
    assert lab.enroll().succeeded().says("Factory boards found: 0")
    lab.boot_together(1, mac=second.mac)
    lab.enroll(*YES).failed_with(f"A new board has the same MAC as kp01-pro1, {second.mac}")
    assert inventories(lab) == before

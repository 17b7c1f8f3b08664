"""Boards that kplab 1.0.0 set up, with its real bundle and snapshot. Needs git's history."""

import shutil
import subprocess
from pathlib import Path

from test_reset import FACTORY, YES, assert_as_from_the_factory, collected
from testbed import cache
from testbed.lab import CHECKOUT, REPOSITORY

RELEASE = "79109f6"
RELEASED_SETTINGS = Path(__file__).with_name("released").joinpath("settings.txt").read_text().split()
KEYS_AND_WORK = (
    "cd ~openEuler && md5sum /etc/ssh/ssh_host_* .ssh/id_* .ssh/authorized_keys .bashrc work matrix/conv"
)
WORKS = {"kp-pro1, kp-pro2": "works: ssh openEuler@192.168.10.78"}


def replace_code(lab, archive):
    """The inventory stays, with its pinned keys."""
    for name in set(CHECKOUT.split()) - {"inventory"}:
        path = lab.checkout / name
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    subprocess.run(
        ["tar", "-x", "--anchored", "--exclude=inventory", "-C", lab.checkout], input=archive, check=True
    )


def test_released_boards_upgrade_and_their_snapshot_and_bundle_still_open(factory):
    lab = factory(boards=0)
    first, second = lab.add_board(), lab.add_board()
    first.plug_in()
    factory_state, settings = first.state(), lab.settings
    present = [name for name in CHECKOUT.split() if (lab.checkout / name).exists()]
    today = subprocess.check_output(["tar", "-c", *present], cwd=lab.checkout)

    replace_code(lab, subprocess.check_output(["git", "archive", RELEASE], cwd=REPOSITORY))
    lab.settings = {name: value for name, value in settings.items() if name in RELEASED_SETTINGS}
    # As on a real PC, the release fills the cache. It needs a program that later builds of OpenBLAS lack.
    lab.settings["kplab_cache"] = str(cache.CACHE / f"builds-{RELEASE}")
    assert lab.site().succeeded().clusters() == WORKS
    lab.make_bundle().succeeded()
    for board in lab.boards:
        lab.as_student(board, "echo kept >work && rm matrix/conv && echo mine >matrix/conv")
    before = [board.run(KEYS_AND_WORK) for board in lab.boards], lab.known_hosts.read_text()

    replace_code(lab, today)
    assert lab.site().succeeded().clusters() == WORKS
    assert ([board.run(KEYS_AND_WORK) for board in lab.boards], lab.known_hosts.read_text()) == before
    lab.as_student(first, "scp matrix/gemm kp-pro2:matrix/")

    second.unplug()
    lab.reset("--limit=kp-pro1", *YES, *FACTORY).succeeded()
    assert collected(lab, "kp-pro1").extractfile("openEuler/work").read() == b"kept\n"
    assert_as_from_the_factory(first, factory_state)

    # The test bed's cache has today's kplab. As in a shipped inventory, no version of MPICH is named.
    lab.pc.run("ip address flush dev air")
    del lab.settings["kplab_mpich_version"]
    run = lab.site("--limit=kp-pro1", kplab_bundle="kplab-bundle.zip").succeeded()
    assert run.says("The bundle has no editor")
    assert first.succeeds("/opt/kplab/bin/kplab --version") and not first.succeeds("rpm -q gdb")

"""kplab replaces and removes its own files, and nobody else's. No boards are needed."""

import json
import os
import pwd
import subprocess

import pytest
from role_code import file_writer, files_in, load, make

BUILD = "kplab-checkout-aarch64-0123456789abcdef"


@pytest.fixture
def account(tmp_path):
    make(tmp_path, {"work/a.c": "fetched", "work/b.c": "fetched", "notes": "fetched"})
    os.link(tmp_path / "notes", tmp_path / "second-name")
    for path in tmp_path.rglob("*"):
        os.utime(path, (1700000000, 1700000000))
    user = pwd.struct_passwd(("student", "x", 1000, 1000, "", str(tmp_path), "/bin/sh"))
    return load("clear_homes").Account(user, {}, [])


def test_a_reset_removes_what_it_has_surveyed(account, tmp_path):
    clear = load("clear_homes")
    assert clear.remove_surveyed(account, clear.survey(account))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["work/a.c", "work/new.c", "new/deep/c.c"])
def test_a_file_written_after_the_checksum_stays(account, tmp_path, name):
    clear = load("clear_homes")
    surveyed = clear.survey(account)
    make(tmp_path, {name: "written"})  # Of the same length.
    assert not clear.remove_surveyed(account, surveyed)
    assert files_in(tmp_path) == {name: "written"}


def install(prefix, files):
    make(prefix, files)
    load("build_status").Manifest(prefix, "kplab").save(file_writer(), BUILD, list(files))


OUR_BUILDS = ["build.sh", "docs.tar", "mpich.source", f"{BUILD}.tar.gz", f"{BUILD}.tar.gz.part", "mpich/lock"]
OUR_BUILDS += ["mpich/log", "mpich/source/configure", "json/lock", "json/stage/opt/json.hpp", "blas_check.c"]
CLONE = ["site.yml", "build/kplab", "build/Makefile", "build/kplab-1.0.0.tar.gz", "build/openblas/log"]


@pytest.mark.parametrize("others", [[], CLONE, ["build/mpich/notes", "bin/mine"]])
def test_a_factory_reset_removes_only_what_kplab_made(tmp_path, others):
    prefix = tmp_path / "kplab"
    install(prefix, {"bin/kplab": "ours"})
    make(prefix / "build", dict.fromkeys(OUR_BUILDS, "ours"))
    make(prefix, dict.fromkeys(others, "theirs"))
    load("restore_factory").remove_software(prefix)
    assert files_in(tmp_path) == {f"kplab/{name}": "theirs" for name in others}
    assert prefix.exists() == bool(others)


def test_a_clone_becomes_no_prefix_unless_it_is_one_already(tmp_path):
    is_unused_clone = load("build_status").is_unused_clone
    assert not is_unused_clone(tmp_path)
    assert is_unused_clone(make(tmp_path, {"site.yml": ""}))
    install(tmp_path, {"bin/kplab": "ours"})
    assert not is_unused_clone(tmp_path)


@pytest.mark.parametrize("damage", ["echo OURS >bin/kplab", "ln -sf ../lib/a bin/kplab", "rm bin/kplab"])
def test_an_overwritten_program_is_not_installed(tmp_path, damage):
    install(tmp_path, {"bin/kplab": "ours\n", "lib/a": "ours\n"})
    manifest = load("build_status").Manifest(tmp_path, "kplab")
    assert manifest.is_installed(BUILD)
    subprocess.run(damage, shell=True, cwd=tmp_path, check=True)
    assert not manifest.is_installed(BUILD)
    assert manifest.overwritten() == ([] if damage.startswith("rm") else ["bin/kplab"])


def test_a_released_manifest_needs_no_new_build(tmp_path):
    record = json.dumps({"id": BUILD, "files": ["lib/a"]})
    make(tmp_path, {"lib/a": "ours", "share/installed/mpich.json": record})
    assert load("build_status").Manifest(tmp_path, "mpich").is_installed(BUILD)


def test_a_missing_hosts_file_gets_localhost_and_the_cluster(tmp_path):
    hosts = load("hosts_block")
    text = hosts.with_block(hosts.read_hosts(tmp_path / "hosts"), {"kp-pro1": "10.0.0.1"})
    assert {"127.0.0.1\tlocalhost", "10.0.0.1\tkp-pro1"} <= set(text.splitlines())


def test_a_released_link_becomes_a_file_that_scp_can_write(tmp_path):
    matrix, program = load("student_folder"), tmp_path / "kplab"
    folder = make(tmp_path / "matrix", {"conv": "mine"})
    program.symlink_to("/bin/sh")
    (folder / "gemm").symlink_to(program)
    starters = {name: matrix.starter(name, str(program)) for name in ("gemm", "conv")}
    assert matrix.fill(file_writer(), folder, starters, str(program))
    assert not matrix.fill(file_writer(), folder, starters, str(program))
    assert not (folder / "gemm").is_symlink()
    assert files_in(folder) == {"gemm": starters["gemm"], "conv": "mine"}
    # kplab tells from its first argument which of the handout's programs it is.
    assert subprocess.check_output([folder / "gemm", "-c", "echo $0"], text=True) == "gemm\n"

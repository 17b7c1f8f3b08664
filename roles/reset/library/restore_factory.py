"""Undoes site.yml, in one call: afterwards the board has another password, host key and address."""

from __future__ import annotations

import os
import pwd
import shutil
import socket
from contextlib import suppress
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ansible.module_utils.kplab_common import run
from ansible.module_utils.kplab_manifest import RECORDS, Manifest, packed_builds
from ansible.module_utils.kplab_packages import installed_packages, with_needs
from ansible.module_utils.kplab_snapshot import (
    COPIES,
    STATE_FOLDER,
    copy_as_it_is,
    read_snapshot,
    touched_files,
)
from ansible.module_utils.kplab_wired import Wired, after_this_module

ROOT = Path("/")
# Under the prefix, besides what the builds install.
WRITTEN_BY_ROLES = ("env.sh", "etc/mpiexec.hydra.conf", "libexec/kplab-ssh")
SOFTWARE = ("mpich", "openblas", "json", "kplab")
# In the folder for builds. Only kplab 1.0.0 sent blas_check.c.
SENT_FILES = ("build.sh", "blas_check.c", "docs.tar", "packages.tar")
# What build.sh makes in each one's folder.
BUILD_FILES, BUILD_FOLDERS = ("lock", "log"), ("source", "stage", "tree", "objects")
REMOVE = {"RedHat": ["rpm", "--erase"], "Debian": ["dpkg", "--purge"]}


def remove_builds(work: Path) -> None:
    """By name, since `make` builds in the same folder if the prefix is a clone of kplab."""
    files = [work / name for name in SENT_FILES]
    folders = [work / name for name in SOFTWARE if (work / name / "lock").is_file()]
    for name in SOFTWARE:
        files += [work / f"{name}.source", *packed_builds(work, name)]
    for folder in folders:
        files += [folder / name for name in BUILD_FILES]
        for name in BUILD_FOLDERS:
            shutil.rmtree(folder / name, ignore_errors=True)
    for file in files:
        file.unlink(missing_ok=True)
    for folder in [*folders, work]:
        with suppress(OSError):
            folder.rmdir()


def remove_software(prefix: Path) -> None:
    """File by file, since the prefix may be one that others use too, such as /usr/local."""
    manifests = [Manifest(prefix, path.stem) for path in (prefix / RECORDS).glob("*.json")]
    files = [prefix / file for manifest in manifests for file in manifest.files]
    files += [*(prefix / file for file in WRITTEN_BY_ROLES), *(manifest.path for manifest in manifests)]
    remove_builds(prefix / "build")
    for file in files:
        file.unlink(missing_ok=True)
    folders = {folder for file in files for folder in file.parents if folder.is_relative_to(prefix)}
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            folder.rmdir()


def remove_packages(module: AnsibleModule, factory: dict[str, str]) -> None:
    """Those that came for kplab, unless something that somebody else installed needs them."""
    family = module.params["family"]
    packages = installed_packages(module, family)
    added = with_needs(packages, module.params["packages"]) - set(factory.values())
    added -= with_needs(packages, {package.name for package in packages} - added)
    for key_file in ROOT.glob("etc/pki/rpm-gpg/RPM-GPG-KEY-kplab-*"):
        key = f"gpg-pubkey-{key_file.name[-8:].lower()}"
        if any(package.exact.startswith(key) and package.exact not in factory for package in packages):
            added.add(key)
    if added:
        run(module, *REMOVE[family], *sorted(added))


def restore_files(module: AnsibleModule) -> None:
    copies = touched_files(COPIES)
    for path in set(touched_files(ROOT)) - set(copies):
        (ROOT / path).unlink()
    for path in copies:
        copy_as_it_is(module, COPIES / path, ROOT / path)


def restore_accounts(module: AnsibleModule, factory: dict[str, Any]) -> None:
    present = {user.pw_name for user in pwd.getpwall()}
    names = [name for name in dict.fromkeys(module.params["accounts"]) if name in factory and name in present]
    for name in names:
        run(module, "usermod", "-s", factory[name]["shell"], "-G", ",".join(factory[name]["groups"]), name)
    hashes = "\n".join(f"{name}:{factory[name]['password']}" for name in names)
    module.run_command(["chpasswd", "--encrypted"], data=hashes, check_rc=True)


def main() -> None:
    names = {"type": "list", "elements": "str", "required": True}
    text = {"required": True}
    module = AnsibleModule(
        {"address": text, "family": text, "prefix": text, "packages": names, "accounts": names}
    )
    factory, wired = read_snapshot(module), Wired(module, module.params["address"])
    remove_software(Path(module.params["prefix"]))
    remove_packages(module, factory["packages"])
    restore_accounts(module, factory["accounts"])
    restore_files(module)
    socket.sethostname(factory["hostname"])
    reconnect = wired.manager.restore(factory["wired"])
    shutil.rmtree(STATE_FOLDER)
    os.sync()  # The next thing that happens to the board may be its plug being pulled.

    sshd = "ssh" if module.params["family"] == "Debian" else "sshd"
    restart = f"systemctl try-restart {sshd}; firewall-cmd --reload; nmcli connection reload"
    script = after_this_module(f"{restart}; {reconnect}")
    run(module, "systemd-run", "--collect", "/bin/sh", "-c", script)
    module.exit_json(changed=True, address=factory["wired"]["ipv4.addresses"].partition("/")[0])


if __name__ == "__main__":
    main()

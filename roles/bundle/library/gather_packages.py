"""Packs a small repository, from which a factory board can install what this board has installed for kplab.

It starts from what is installed, not from what is missing, so it does not matter how long the board has
been set up. Packages from the same source come along, since they can only be upgraded together. What no
repository offers came with the board.
"""

from __future__ import annotations

import hashlib
import tarfile
import tempfile
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from ansible.module_utils.kplab_common import run
from ansible.module_utils.kplab_packages import Package, installed_packages, with_needs


def needed(packages: list[Package], names: list[str]) -> list[Package]:
    first = with_needs(packages, names)
    sources = {package.source for package in packages if package.name in first}
    chosen = with_needs(packages, (package.name for package in packages if package.source in sources))
    return [package for package in packages if package.name in chosen]


def gather_rpms(module: AnsibleModule, packages: list[Package], folder: Path) -> None:
    if not module.get_bin_path("createrepo_c"):
        run(module, "dnf", "install", "--assumeyes", "--setopt=install_weak_deps=False", "createrepo_c")
    query = ["--available", "--queryformat=%{name}-%{version}-%{release}.%{arch}"]
    offered = set(run(module, "dnf", "--quiet", "repoquery", *query).split())
    exact = [package.exact for package in packages if package.exact in offered]
    run(module, "dnf", "reinstall", "--assumeyes", "--downloadonly", f"--destdir={folder}", *exact)
    run(module, "createrepo_c", "--quiet", str(folder))


def gather_debs(module: AnsibleModule, packages: list[Package], folder: Path) -> None:
    table = run(module, "apt-cache", "madison", *(package.name for package in packages))
    rows = [[cell.strip() for cell in line.split("|")] for line in table.splitlines()]
    offered = [(name, f"{name}={version}") for name, version, origin in rows if origin.endswith("Packages")]
    # Debian drops a version once it has a newer one. The table has the newest first.
    choice = dict(reversed(offered))
    choice.update(
        {package.name: package.exact for package in packages if (package.name, package.exact) in offered}
    )
    run(module, "env", f"--chdir={folder}", "apt-get", "download", *choice.values())
    index = []
    for deb in sorted(folder.iterdir()):
        plain = deb.rename(deb.with_name(deb.name.replace("%", "_")))  # apt would read % as an escape.
        checksum = hashlib.sha256(plain.read_bytes()).hexdigest()
        index.append(run(module, "dpkg-deb", "--field", str(plain)))
        index.append(f"Filename: ./{plain.name}\nSize: {plain.stat().st_size}\nSHA256: {checksum}\n")
    (folder / "Packages").write_text("\n".join(index), encoding="utf-8", errors="surrogateescape")


def main() -> None:
    gather = {"RedHat": gather_rpms, "Debian": gather_debs}
    module = AnsibleModule(
        {
            "family": {"choices": list(gather), "required": True},
            "names": {"type": "list", "required": True},
            "archive": {"type": "path", "required": True},
        }
    )
    family, path = module.params["family"], Path(module.params["archive"])
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        gather[family](
            module, needed(installed_packages(module, family), module.params["names"]), Path(folder)
        )
        path.unlink(missing_ok=True)
        with tarfile.open(path, "x") as archive:
            archive.add(folder, ".")
    path.chmod(0o644)
    key_files = Path("/etc/pki/rpm-gpg").glob("RPM-GPG-KEY-kplab-*")
    keys = {file.name.rpartition("-")[2]: file.read_text() for file in key_files}
    module.exit_json(changed=True, signing_keys=keys)


if __name__ == "__main__":
    main()

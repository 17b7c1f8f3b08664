"""Keeps the cluster's names in a block of /etc/hosts, and nowhere else in that file.

MPICH tells its peers the address that a board's name resolves to, so a loopback or outdated line
for a board would send them astray. Other names on such a line stay.
"""

from __future__ import annotations

import re
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from ansible.module_utils.kplab_common import write_file

HOSTS = Path("/etc/hosts")
CLOUD_INIT = Path("/etc/cloud/cloud.cfg.d")
BEGIN, END = "# BEGIN kplab cluster\n", "# END kplab cluster\n"


def without_boards(line: str, boards: dict[str, str]) -> str:
    entry, hash_sign, comment = line.partition("#")
    fields = entry.split()
    names = [name for name in fields[1:] if name.lower() not in boards]
    if names == fields[1:]:
        return line + "\n"
    return f"{fields[0]}\t{' '.join(names)} {hash_sign}{comment}".rstrip() + "\n" if names else ""


def with_block(text: str, boards: dict[str, str]) -> str:
    block = BEGIN + "".join(f"{address}\t{name}\n" for name, address in boards.items()) + END
    parts = re.split(f"{BEGIN}.*?{END}", text, maxsplit=1, flags=re.DOTALL)
    before, *after = ("".join(without_boards(line, boards) for line in part.splitlines()) for part in parts)
    return before + block + "".join(after)


def main() -> None:
    module = AnsibleModule({"boards": {"type": "dict", "required": True}}, supports_check_mode=True)
    changed = write_file(
        module, HOSTS, with_block(HOSTS.read_text(errors="surrogateescape"), module.params["boards"])
    )
    if CLOUD_INIT.is_dir():  # It would otherwise rewrite the name and this file at every start.
        changed |= write_file(
            module, CLOUD_INIT / "99-kplab.cfg", "preserve_hostname: true\nmanage_etc_hosts: false\n"
        )
    module.exit_json(changed=changed)


if __name__ == "__main__":
    main()

"""Lists what a reset would remove: a line for each account that goes, and for each name in a home."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator

from ansible.module_utils.basic import AnsibleModule

from ansible.module_utils.kplab_students import OPTIONS, Account, lab_accounts


def printable(name: str) -> str:
    text = os.fsencode(name).decode(errors="replace")
    return "".join(character if character.isprintable() else "?" for character in text)


def lines_of(account: Account) -> Iterator[str]:
    if account.factory_home is None:
        yield f"the account {account.user.pw_name}"
    files: Counter[str] = Counter()
    sizes: Counter[str] = Counter()
    for entry in account.students_entries():
        top, slash, _ = entry.path.partition("/")
        top += "/" if slash or entry.kind == "folder" else ""
        files[top] += entry.kind != "folder"
        sizes[top] += entry.status.st_size if entry.kind == "file" else 0
    for top, number in files.items():
        count = f"{number} {'file' if number == 1 else 'files'}, " if top.endswith("/") else ""
        yield f"{account.user.pw_dir}/{printable(top)} ({count}{sizes[top]:,} bytes)"


def main() -> None:
    module = AnsibleModule(OPTIONS, supports_check_mode=True)
    module.exit_json(lines=[line for account in lab_accounts(module) for line in lines_of(account)])


if __name__ == "__main__":
    main()

"""Puts files and links into a folder that a student works in too.

A record in the folder says what was last written under each name. Whatever differs from it is the
student's, and stays.
"""

from __future__ import annotations

import hashlib
import json
import os
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from ansible.module_utils.kplab_common import write_file

RECORD = ".kplab-written.json"


def describe_content(content: bytes) -> str:
    return "sha256 " + hashlib.sha256(content).hexdigest()


def describe(path: Path) -> str | None:
    if path.is_symlink():
        return "link " + os.readlink(path)
    if path.is_file() and os.access(path, os.R_OK):
        return describe_content(path.read_bytes())
    return "other" if path.exists() else None


def read_record(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / RECORD).read_text()))
    except (OSError, ValueError, TypeError):
        return {}


def main() -> None:
    module = AnsibleModule(
        {
            "path": {"type": "path", "required": True},
            "files": {"type": "dict", "required": True},
            "links": {"type": "dict", "required": True},
        },
        supports_check_mode=True,
    )
    folder, files, links = Path(module.params["path"]), module.params["files"], module.params["links"]
    if os.path.lexists(folder) and not folder.is_dir():
        module.fail_json(msg=f"{folder} is not a folder. Give it another name, and run again.")
    wanted = {name: describe_content(text.encode()) for name, text in files.items()}
    wanted.update({name: f"link {target}" for name, target in links.items()})
    record, changed = read_record(folder), False
    for name, description in wanted.items():
        path = folder / name
        present = describe(path)
        if present not in (None, description, record.get(name)):
            module.warn(f"{path} is the student's own, and stays. Remove it to get kplab's.")
            continue
        record[name] = description
        changed |= present != description
        if present == description or module.check_mode:
            continue
        if name in files:
            write_file(module, path, files[name], 0o755 if files[name].startswith("#!") else 0o644)
        else:
            folder.mkdir(mode=0o755, exist_ok=True)
            path.unlink(missing_ok=True)
            path.symlink_to(links[name])
    changed |= write_file(module, folder / RECORD, json.dumps(record, indent=1, sort_keys=True))
    module.exit_json(changed=changed)


if __name__ == "__main__":
    main()

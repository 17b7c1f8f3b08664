"""Packs the students' files for the PC to fetch, with each symbolic link as a link."""

from __future__ import annotations

import shutil
import stat
import tarfile
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from ansible.module_utils.kplab_homes import Entry
from ansible.module_utils.kplab_programs import end_programs
from ansible.module_utils.kplab_students import OPTIONS, checksum_on_disk, collectable, lab_accounts


def add(archive: tarfile.TarFile, name: str, entry: Entry) -> None:
    member = tarfile.TarInfo(name)
    member.mode, member.mtime = stat.S_IMODE(entry.status.st_mode) & 0o777, int(entry.status.st_mtime)
    if entry.kind == "file":
        member.size = entry.status.st_size
        with entry.open() as file:
            archive.addfile(member, file)
        return
    member.type = tarfile.SYMTYPE if entry.kind == "link" else tarfile.DIRTYPE
    member.linkname = entry.target() if entry.kind == "link" else ""
    archive.addfile(member)


def main() -> None:
    module = AnsibleModule({**OPTIONS, "archive": {"type": "path", "required": True}})
    accounts, path = lab_accounts(module), Path(module.params["archive"])
    end_programs({account.user.pw_uid for account in accounts})
    try:
        with tarfile.open(path, "x:gz", compresslevel=1) as archive:
            for name, entry in collectable(accounts):
                add(archive, name, entry)
        shutil.chown(path, module.params["who"]["login_user"])
        checksum = checksum_on_disk(accounts)
    except OSError as error:
        module.fail_json(msg=f"The students' files cannot be packed into {path}: {error}.")
    module.exit_json(changed=True, checksum=checksum)


if __name__ == "__main__":
    main()

"""On the PC: reads a fetched archive to its end, and requires the checksum of the files on the board."""

from __future__ import annotations

import os
import tarfile
import zlib

from ansible.module_utils.basic import AnsibleModule

from ansible.module_utils.kplab_homes import Checksum


def checksum_of(path: str) -> str:
    checksum = Checksum()
    with open(path, "rb") as stored, tarfile.open(fileobj=stored) as archive:
        os.fsync(stored.fileno())  # It is about to be the only copy.
        for member in archive:
            if member.isfile() and (content := archive.extractfile(member)):
                checksum.add_file(member.name, content)
            else:
                checksum.add(member.name, "link" if member.issym() else "folder", member.linkname)
    return str(checksum)


def main() -> None:
    module = AnsibleModule({"path": {"type": "path", "required": True}, "checksum": {"required": True}})
    path = module.params["path"]
    try:
        if checksum_of(path) != module.params["checksum"]:
            module.fail_json(msg=f"{path} differs from the files on the board. Is somebody still at work?")
    except (OSError, EOFError, tarfile.TarError, zlib.error) as error:
        module.fail_json(msg=f"{path} cannot be read: {error}.")
    module.exit_json(changed=False)


if __name__ == "__main__":
    main()

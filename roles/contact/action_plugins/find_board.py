"""Finds a board, makes sure that it is the right one, pins its host key, and says how to reach it.

A password goes only to an address where one machine answers, with a host key that contradicts no
pin, and it goes there once. Ansible's own connection is opened only after this has succeeded.
"""

from __future__ import annotations

import os
import re
import secrets
import shlex
import shutil
import socket
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ansible.constants import COLOR_HIGHLIGHT, DEFAULT_LOCAL_TMP
from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

MARK_FILE = "/etc/kplab/host"
ARP_PROBES = 3
SSH_OPTIONS = (
    "StrictHostKeyChecking=yes",
    "GlobalKnownHostsFile=/dev/null",
    "CheckHostIP=no",
    "UpdateHostKeys=no",
    "PreferredAuthentications=publickey,password",
    "NumberOfPasswordPrompts=1",
    "ConnectTimeout=15",
    "ServerAliveInterval=15",
    "ServerAliveCountMax=8",
)


class ContactError(Exception):
    pass


def run(
    command: list[str], package: str, stdin: str = "", password: str = ""
) -> subprocess.CompletedProcess[str]:
    if not shutil.which(command[0]):
        raise ContactError(f"This PC has no {command[0]}: install the package {package}.")
    environment = dict(os.environ, LC_ALL="C", SSHPASS=password)
    try:
        return subprocess.run(
            command,
            input=stdin,
            env=environment,
            capture_output=True,
            errors="replace",
            timeout=90,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise ContactError(f"`{shlex.join(command)}` did not finish.") from error


def scan_host_key(address: str) -> str | None:
    try:
        socket.create_connection((address, 22), timeout=2).close()
    except OSError:
        return None
    scan = run(["ssh-keyscan", "-T", "30", "-t", "ed25519", address], "openssh-client")
    key = re.search(r"ssh-ed25519 \S+", scan.stdout)
    return key[0] if key else None


def refuse_crowd(address: str) -> None:
    """Clones share their host key, so only ARP can tell that there are several."""
    route = run(["ip", "route", "get", address], "iproute2").stdout
    device = re.search(r" dev (\S+)", route)
    if not device or " via " in route or route.startswith("local"):
        return  # ARP does not cross a router. The board itself looks for twins before it is changed.
    arping = run(["arping", "-b", "-c", str(ARP_PROBES), "-I", device[1], address], "iputils-arping")
    if "Sent" not in arping.stdout:
        raise ContactError(
            f"arping, from the package iputils-arping, cannot look for boards: {arping.stderr}"
        )
    replies = re.findall(r"reply from \S+ \[(\S+)\]", arping.stdout)
    if len(set(replies)) > 1 or len(replies) > ARP_PROBES:
        raise ContactError(
            f"Several boards answer at {address} ({', '.join(sorted(set(replies)))}). No password was sent. "
            "Connect them one at a time: unplug all but one, and run again."
        )


@dataclass
class Board:
    name: str
    address: str
    first_contact_address: str
    wait_seconds: str
    user: str
    password: str
    new_password: str
    known_hosts: str

    def pinned_keys(self) -> list[str]:
        path = Path(self.known_hosts)
        lines = [line.split() for line in path.read_text().splitlines()] if path.exists() else []
        return [" ".join(fields[1:3]) for fields in lines if fields[:1] == [self.name]]

    def ssh_options(self, known_hosts: str) -> list[str]:
        quoted = known_hosts.replace("%", "%%")
        options = (f"HostKeyAlias={self.name}", f'UserKnownHostsFile="{quoted}"', *SSH_OPTIONS)
        return [word for option in options for word in ("-o", option)]

    def locate(self) -> tuple[str, str] | None:
        """The address and host key of the board, if it answers."""
        pinned, stranger_at = self.pinned_keys(), None
        for address in filter(None, (self.address, self.first_contact_address)):
            key = scan_host_key(address)
            if key and address == self.first_contact_address:
                refuse_crowd(address)
            if key and (not pinned or key in pinned):
                return address, key
            stranger_at = address if key else stranger_at
        if stranger_at and self.first_contact_address:
            raise ContactError(
                f"The machine at {stranger_at} does not have the host key pinned for {self.name}. "
                f"No password was sent. Connect {self.name}; or, if it was replaced or its card rewritten, "
                f"forget the old key: ssh-keygen -R {self.name} -f {shlex.quote(self.known_hosts)}"
            )
        return None

    def wait(self) -> tuple[str, str]:
        deadline = time.monotonic() + int(self.wait_seconds)
        found = self.locate()
        if not found:
            request = (
                f"Plug in {self.name} now, and no other new board. Waiting {self.wait_seconds} s for it."
            )
            Display().display(request, color=COLOR_HIGHLIGHT, stderr=True)
        while not found and time.monotonic() < deadline:
            time.sleep(1)
            found = self.locate()
        if not found:
            raise ContactError(
                f"{self.name} answers neither at {self.address} nor at {self.first_contact_address}. "
                "Check its power and cable, and that this PC has an address on the same subnet."
            )
        return found

    def log_in(self, address: str, known_hosts: str) -> bool:
        """Checks the password, sudo and the board's mark. Says whether the password is the new one."""
        # Passwords change only after the move, so the new one is not worth a try before it.
        candidates = [self.new_password] if self.new_password and address == self.address else []
        candidates += [] if self.password in candidates else [self.password]
        sudo = "" if self.user == "root" else "sudo -k -S -p '' "
        command = ["ssh", *self.ssh_options(known_hosts), "-o", "ControlPath=none", "-l", self.user, address]
        command.append(f"{sudo}sh -c 'echo mark=$(cat {MARK_FILE} 2>/dev/null)'")
        for password in candidates:
            if password:
                login = run(["sshpass", "-e", *command], "sshpass", stdin=password + "\n", password=password)
            else:
                login = run(["ssh", "-o", "BatchMode=yes", *command[1:]], "openssh-client")
            mark = re.search(r"^mark=(.*)$", login.stdout, re.MULTILINE)
            if mark and mark[1] not in ("", self.name):
                raise ContactError(
                    f"The board at {address} is marked as {mark[1]}, not {self.name}. "
                    f"Connect the right board or, to give this one another name, remove {MARK_FILE} on it."
                )
            if mark:
                return bool(password) and password == self.new_password
        reason = login.stderr.strip().rpartition("\n")[2] or "the password was refused"
        raise ContactError(
            f"Cannot log in to {address} as {self.user} and use sudo ({reason}). "
            f"Check kplab_login_user and kplab_login_password, and that this machine is {self.name}."
        )


class ActionModule(ActionBase):  # type: ignore[misc]
    def run(self, tmp: None = None, task_vars: Any = None) -> dict[str, Any]:
        try:
            return self.contact(Board(**self._task.args))
        except (ContactError, OSError) as error:
            return {"failed": True, "msg": str(error)}

    def contact(self, board: Board) -> dict[str, Any]:
        found = board.wait() if board.first_contact_address else board.locate()
        if not found:
            return {"contact": {"found": False}}
        address, key = found
        pin, first_time = f"{board.name} {key}\n", not board.pinned_keys()
        # The key is pinned for good only once the board has proved to be the right one.
        provisional = Path(DEFAULT_LOCAL_TMP, f"known_hosts-{board.name}")
        provisional.write_text(pin)
        new_password = board.log_in(address, str(provisional))
        if first_time and not self._task.check_mode:
            with Path(board.known_hosts).open("a") as known_hosts:
                known_hosts.write(pin)
        contact = {
            "found": True,
            "id": secrets.token_hex(6),
            "address": address,
            "new_password": new_password,
            "ssh_options": board.ssh_options(
                str(provisional) if self._task.check_mode else board.known_hosts
            ),
        }
        return {"changed": first_time, "contact": contact}

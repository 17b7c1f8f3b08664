"""The wired interface, as NetworkManager and ARP see it."""

from __future__ import annotations

import json
import os
import select
import socket
import time
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from ansible.module_utils.kplab_common import run

ARP = 0x0806
ARP_HEADER = bytes.fromhex("0001 0800 06 04")
ARP_REQUEST, ARP_REPLY = b"\0\1", b"\0\2"


def after_this_module(script: str) -> str:
    """A script that changes the address must wait until this module's answer is on its way."""
    return f"tail --pid={os.getpid()} -s 0.2 -f /dev/null; sleep 2; {script}"


class Wired:
    """The interface that has `address`, and its active NetworkManager profile."""

    def __init__(self, module: AnsibleModule, address: str) -> None:
        self.module = module
        if not module.get_bin_path("nmcli") or module.run_command(["nmcli", "general"])[0] != 0:
            module.fail_json(
                msg="NetworkManager is not running on this board. Install it (NetworkManager on openEuler, "
                "network-manager on Debian and Ubuntu) and run: sudo systemctl enable --now NetworkManager"
            )
        links = json.loads(run(module, "ip", "-json", "address"))
        address = address.partition("%")[0]  # A link-local address comes with the PC's interface.
        devices = [
            link["ifname"] for link in links for info in link["addr_info"] if info.get("local") == address
        ]
        if not devices or Path("/sys/class/net", devices[0], "wireless").exists():
            module.fail_json(msg=f"{address} is not on a wired interface of this board. Connect it by cable.")
        self.device: str = devices[0]
        active = self.nmcli("-g", "DEVICE,UUID", "connection", "show", "--active").splitlines()
        self.uuid = dict(line.rsplit(":", 1) for line in active).get(self.device, "")
        if not self.uuid or "external" in self.nmcli("-g", "GENERAL.STATE", "device", "show", self.device):
            module.fail_json(
                msg=f"NetworkManager does not manage {self.device}. Take it out of /etc/network/interfaces "
                "or, with netplan, set `renderer: NetworkManager`; then restart the board."
            )

    def nmcli(self, *arguments: str) -> str:
        return str(run(self.module, "nmcli", "--escape", "no", *arguments))

    def read(self, uuid: str, field: str) -> str:
        """A field of a profile, with lists in the form that `nmcli connection modify` takes."""
        return ",".join(
            self.nmcli("-g", field, "connection", "show", uuid).replace("|", " ").replace(",", " ").split()
        )

    def differences(self, uuid: str, settings: dict[str, str]) -> list[str]:
        """The arguments for `nmcli connection modify` that would give a profile these settings."""
        return [
            word
            for name, value in settings.items()
            if self.read(uuid, name) != value
            for word in (name, value)
        ]

    def other_owner(self, address: str) -> str | None:
        """The MAC of another machine that has this address. A factory board may have no arping."""
        target = socket.inet_aton(address)
        with socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM) as link:
            link.bind((self.device, ARP))
            probe = ARP_HEADER + ARP_REQUEST + link.getsockname()[4] + bytes(10) + target
            for _ in range(3):
                link.sendto(probe, (self.device, ARP, 0, 0, b"\xff" * 6))
                deadline = time.monotonic() + 0.25
                while select.select([link], [], [], max(0, deadline - time.monotonic()))[0]:
                    packet = link.recv(64)
                    if packet[6:8] == ARP_REPLY and packet[14:18] == target:
                        return packet[8:14].hex(":")
        return None

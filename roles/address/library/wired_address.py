"""Gives the wired interface a static address in two steps, so that a mistake never locks anyone out.

`trial` switches to a copy of the profile that exists only in memory. When its time is up, or at a
restart, the board returns to the stored profile. `permanent` writes the address into that one.
"""

from __future__ import annotations

from ipaddress import IPv4Address, IPv4Network

from ansible.module_utils.basic import AnsibleModule

from ansible.module_utils.kplab_common import run
from ansible.module_utils.kplab_wired import Wired, after_this_module

UNIT = "kplab-address-trial.service"
TRIAL_PREFIX = "kplab-trial-"


def static_settings(module: AnsibleModule, wired: Wired) -> dict[str, str]:
    """Keeps the gateway and name servers in use, which may have come from DHCP."""
    subnet = IPv4Network(module.params["subnet"])
    gateway = module.params["gateway"] or wired.read(wired.uuid, "IP4.GATEWAY").strip("-")
    return {
        "ipv4.method": "manual",
        "ipv4.addresses": f"{module.params['address']}/{subnet.prefixlen}",
        "ipv4.gateway": gateway if gateway and IPv4Address(gateway) in subnet else "",
        "ipv4.dns": wired.read(wired.uuid, "IP4.DNS"),
    }


def start_trial(module: AnsibleModule, wired: Wired) -> None:
    address, current = module.params["address"], module.params["current"]
    owner = wired.other_owner(address)
    if owner:
        module.fail_json(
            msg=f"{address} is taken by another machine ({owner}). The board stays at {current}. "
            "Unplug that machine, or choose another kplab_address."
        )
    trial = TRIAL_PREFIX + wired.uuid
    settings = [word for setting in static_settings(module, wired).items() for word in setting]
    module.run_command(["nmcli", "connection", "delete", trial])  # An interrupted run may have left one.
    wired.nmcli("connection", "clone", "--temporary", wired.uuid, trial)
    wired.nmcli("connection", "modify", "--temporary", trial, "connection.autoconnect", "no", *settings)
    switch = after_this_module(f"nmcli connection up {trial}")
    back = f"nmcli connection up {wired.uuid}; nmcli connection delete {trial}"
    service = ["--collect", f"--unit={UNIT}", f"--property=ExecStopPost=/bin/sh -c '{back}'"]
    run(module, "systemd-run", *service, "/bin/sh", "-c", f"{switch} && sleep {module.params['seconds']}")


def make_permanent(module: AnsibleModule, wired: Wired) -> bool:
    name = wired.read(wired.uuid, "connection.id")
    on_trial = name.startswith(TRIAL_PREFIX)
    stored = name[len(TRIAL_PREFIX) :] if on_trial else wired.uuid
    changes = wired.differences(stored, {**static_settings(module, wired), "connection.autoconnect": "yes"})
    if not module.check_mode:
        if changes:
            wired.nmcli("connection", "modify", stored, *changes)
        if on_trial:
            run(module, "systemctl", "stop", UNIT)
        elif changes:
            wired.nmcli("connection", "up", stored)
    return on_trial or bool(changes)


def main() -> None:
    module = AnsibleModule(
        {
            "state": {"choices": ["trial", "permanent"], "required": True},
            "current": {"required": True},
            "address": {"required": True},
            "subnet": {"required": True},
            "gateway": {"default": ""},
            "seconds": {"type": "int"},
        },
        required_if=[("state", "trial", ["seconds"])],
        supports_check_mode=True,
    )
    wired = Wired(module, module.params["current"])
    if module.params["state"] == "permanent":
        module.exit_json(changed=make_permanent(module, wired), device=wired.device)
    if not module.check_mode:
        start_trial(module, wired)
    module.exit_json(changed=True, device=wired.device)


if __name__ == "__main__":
    main()

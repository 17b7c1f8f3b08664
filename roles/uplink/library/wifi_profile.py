"""Writes a Wi-Fi profile and joins the network. The key goes into a file, never onto a command line."""

from __future__ import annotations

from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from ansible.module_utils.kplab_common import run, write_file

PROFILE = Path("/etc/NetworkManager/system-connections/kplab-wifi.nmconnection")
UUID = "6f0c3c0e-5b0a-4f6e-9d53-0b6b706c6162"


def keyfile(ssid: str, password: str) -> str:
    # As a list of bytes, no character of an SSID has a meaning to the file's format.
    ssid_bytes = "".join(f"{byte};" for byte in ssid.encode())
    text = f"[connection]\nid=kplab-wifi\nuuid={UUID}\ntype=wifi\n\n[wifi]\nssid={ssid_bytes}\n\n"
    if password:
        escaped = password.replace("\\", r"\\").replace(" ", r"\s").replace("\t", r"\t")
        text += f"[wifi-security]\nkey-mgmt=wpa-psk\npsk={escaped}\n\n"
    return text + "[ipv4]\nmethod=auto\n\n[ipv6]\nmethod=auto\n"


def main() -> None:
    module = AnsibleModule(
        {
            "ssid": {"required": True},
            "password": {"default": "", "no_log": True},
            "needed": {"type": "bool", "required": True},
        },
        supports_check_mode=True,
    )
    changed = write_file(module, PROFILE, keyfile(module.params["ssid"], module.params["password"]), 0o600)
    if module.check_mode:
        module.exit_json(changed=changed)
    run(module, "nmcli", "connection", "load", str(PROFILE))
    if "wifi" not in run(module, "nmcli", "-g", "TYPE", "device").split():
        module.warn("This board has no Wi-Fi device. The profile is stored, but not in use.")
    elif changed or UUID not in run(module, "nmcli", "-g", "UUID", "connection", "show", "--active"):
        run(module, "nmcli", "radio", "wifi", "on")
        advice = "Cannot join the Wi-Fi network: check kplab_wifi_ssid and kplab_wifi_password."
        if module.params["needed"]:
            run(module, "nmcli", "connection", "up", UUID, advice=advice)
        elif module.run_command(["nmcli", "--wait", "15", "connection", "up", UUID])[0] != 0:
            module.warn(f"{advice} The bundle does without it.")
        changed = True
    module.exit_json(changed=changed)


if __name__ == "__main__":
    main()

"""Sets the passwords that differ from the inventory's, and says whether the factory password still works."""

from __future__ import annotations

import ctypes
import ctypes.util

from ansible.module_utils.basic import AnsibleModule

from ansible.module_utils.kplab_common import password_hashes

FACTORY_PASSWORD = "openEuler"

# Python's own crypt module is gone since 3.13.
crypt = ctypes.CDLL(ctypes.util.find_library("crypt")).crypt
crypt.restype = ctypes.c_char_p


def matches(password: str, hashed: str) -> bool:
    return hashed.startswith("$") and crypt(password.encode(), hashed.encode()) == hashed.encode()


def wanted_passwords(module: AnsibleModule, hashes: dict[str, str]) -> dict[str, str]:
    params = module.params
    shared = params["new_password"] or params["login_password"]
    wanted = {}
    # A password that someone chose for their own account is theirs to keep.
    for account in [{"name": params["lab_user"], "password": None}, *params["admins"]]:
        hashed = hashes.get(account["name"], "")
        needs_one = "$" not in hashed or (
            matches(FACTORY_PASSWORD, hashed) and (account["password"] or params["new_password"])
        )
        if needs_one and account["name"] != params["login_user"]:
            wanted[account["name"]] = account["password"] or shared
    if params["new_password"]:
        wanted.update(dict.fromkeys(("root", params["lab_user"], params["login_user"]), shared))
    return {name: password for name, password in wanted.items() if password}


def main() -> None:
    admin_options = {"name": {"required": True}, "password": {"no_log": True}}
    module = AnsibleModule(
        {
            "login_user": {"required": True},
            "login_password": {"default": "", "no_log": True},
            "new_password": {"default": "", "no_log": True},
            "lab_user": {"required": True},
            # Hidden whole: the board's journal would get the list with quotes escaped, which defeats masking.
            "admins": {"type": "list", "elements": "dict", "options": admin_options, "no_log": True},
        },
        supports_check_mode=True,
    )
    hashes = password_hashes()
    wanted = wanted_passwords(module, hashes)
    lines = [
        f"{name}:{password}"
        for name, password in wanted.items()
        if not matches(password, hashes.get(name, ""))
    ]
    if lines and not module.check_mode:
        status, _, error = module.run_command(["chpasswd"], data="\n".join(lines))
        if status != 0:
            module.fail_json(msg=f"The board refused a new password; it may want a stronger one. {error}")
    factory_works = any(matches(FACTORY_PASSWORD, hashed) for hashed in password_hashes().values())
    module.exit_json(changed=bool(lines), factory_works=factory_works)


if __name__ == "__main__":
    main()

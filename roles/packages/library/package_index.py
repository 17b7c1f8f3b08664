"""Refreshes the package index, and fails if a repository is out of reach, which dnf and apt may let pass."""

from __future__ import annotations

from ansible.module_utils.basic import AnsibleModule

from ansible.module_utils.kplab_common import NO_INTERNET_ADVICE, run

REFRESH = {
    "RedHat": ["dnf", "makecache", "--refresh", "--setopt=*.skip_if_unavailable=false"],
    "Debian": ["apt-get", "update", "-o", "APT::Update::Error-Mode=any"],
}


def main() -> None:
    module = AnsibleModule({"family": {"choices": list(REFRESH), "required": True}})
    run(
        module,
        *REFRESH[module.params["family"]],
        advice=f"The board cannot reach its packages. {NO_INTERNET_ADVICE}",
    )
    module.exit_json(changed=False)


if __name__ == "__main__":
    main()

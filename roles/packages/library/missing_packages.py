"""Says which packages are not installed. Needs no network, and is much faster than asking dnf or apt."""

from __future__ import annotations

from ansible.module_utils.basic import AnsibleModule


def main() -> None:
    module = AnsibleModule(
        {
            "family": {"choices": ["RedHat", "Debian"], "required": True},
            "names": {"type": "list", "required": True},
        },
        supports_check_mode=True,
    )
    names = module.params["names"]
    if module.params["family"] == "RedHat":
        query = ["rpm", "--query", "--queryformat", r"%{NAME} installed\n"]
    else:
        query = ["dpkg-query", "--show", "--showformat", r"${Package} ${db:Status-Status}\n"]
    lines = module.run_command(query + names, expand_user_and_vars=False)[1].splitlines()
    if module.get_bin_path("gnuplot"):
        lines.append("gnuplot-nox installed")  # Installing it would remove a desktop's gnuplot.
    module.exit_json(missing=[name for name in names if f"{name} installed" not in lines])


if __name__ == "__main__":
    main()

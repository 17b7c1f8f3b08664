"""Makes openEuler's repositories trust the pinned signing keys, or turns their signature checks off."""

from __future__ import annotations

import re
import shutil
import tempfile
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.urls import open_url

from ansible.module_utils.kplab_common import NO_INTERNET_ADVICE, run, write_file

UNCHECKED_ADVICE = "To install without signature checks, as the handout does, set kplab_gpgcheck: false."


def key_file(fingerprint: str) -> Path:
    return Path(f"/etc/pki/rpm-gpg/RPM-GPG-KEY-kplab-{fingerprint}")


def verified_key(module: AnsibleModule, url: str, fingerprint: str) -> str:
    try:
        bundled = module.params["bundled"].get(fingerprint)
        key: str = bundled or open_url(url, timeout=30).read().decode(errors="replace")
    except OSError as error:
        module.fail_json(
            msg=f"The board cannot reach its packages' signing key, {url}: {error}. {NO_INTERNET_ADVICE}"
        )
    with tempfile.TemporaryDirectory() as home:
        listing = module.run_command(["gpg", "--homedir", home, "--with-colons", "--show-keys"], data=key)[1]
    found = re.findall(r"^pub:.*\nfpr:+(\w+):", listing, re.MULTILINE)
    if found != [fingerprint]:
        held = " and ".join(found) or "no key"
        module.fail_json(
            msg=f"{url} holds {held}, not {fingerprint}. Check kplab_repo_keys. {UNCHECKED_ADVICE}"
        )
    return key


def import_key(module: AnsibleModule, url: str, fingerprint: str) -> bool:
    path = key_file(fingerprint)
    if path.exists() and module.run_command(["rpm", "-q", f"gpg-pubkey-{fingerprint[-8:].lower()}"])[0] == 0:
        return False
    if not module.check_mode:
        write_file(module, path, verified_key(module, url, fingerprint))
        run(module, "rpm", "--import", str(path), advice=UNCHECKED_ADVICE)
    return True


def edit_repository(module: AnsibleModule, path: Path, settings: dict[str, str]) -> bool:
    """Gives every section these settings, in place of its own."""
    original = path.read_text(errors="surrogateescape")
    text = re.sub(rf"^({'|'.join(settings)})\s*=.*\n?([ \t]+\S.*\n?)*", "", original, flags=re.MULTILINE)
    lines = "".join(f"{name}={value}\n" for name, value in settings.items())
    text = re.sub(r"^\[.*\n", lambda header: header[0] + lines, text, flags=re.MULTILINE)
    backup = path.with_suffix(".repo.before-kplab")
    if not backup.exists() and not module.check_mode:
        shutil.copy2(path, backup)
    return bool(write_file(module, path, text))


def main() -> None:
    key_options = {"url": {"required": True}, "fingerprint": {"required": True}}
    module = AnsibleModule(
        {
            "keys": {
                "type": "list",
                "elements": "dict",
                "options": key_options,
                "required": True,
                "no_log": False,
            },
            "bundled": {"type": "dict", "required": True},
            "gpgcheck": {"type": "bool", "required": True},
        },
        supports_check_mode=True,
    )
    changes, settings = [], {"gpgcheck": "0"}
    if module.params["gpgcheck"]:
        urls = {key["fingerprint"].replace(" ", "").upper(): key["url"] for key in module.params["keys"]}
        changes = [import_key(module, url, fingerprint) for fingerprint, url in urls.items()]
        # dnf imports whatever gpgkey points to, so it must point to nothing but the pinned keys.
        settings = {
            "gpgcheck": "1",
            "gpgkey": " ".join(key_file(fingerprint).as_uri() for fingerprint in urls),
        }
    changes += [
        edit_repository(module, path, settings) for path in Path("/etc/yum.repos.d").glob("openEuler*.repo")
    ]
    module.exit_json(changed=any(changes))


if __name__ == "__main__":
    main()

"""inventory/local.yml, run inside a virtual board by an ordinary user."""

import json

from testbed.settings import software_settings

# The boards' prefix, so that the test bed's builds fit.
PREFIX = "/opt/kplab"
NEW_FILES = rf"""
find /etc /home /root /opt /usr/local -path {PREFIX} -prune -o \
    \( -name .ansible -o -name __pycache__ -o -name .sudo_as_admin_successful \) -prune -o \
    -cnewer /run/before ! -type d -print |
    while read -r file; do dpkg -S "$file" >/dev/null 2>&1 || echo "$file"; done
"""
# What installing packages writes, besides their own files.
PACKAGE_MANAGERS = ("/etc/alternatives/", "/etc/ld.so.cache", "/etc/rc", "/etc/systemd/system/")


def test_one_machine_gets_a_prefix_and_nothing_else(factory):
    lab = factory("debian")
    board, settings = lab.boards[0], software_settings()
    board.run("apt-get update && apt-get install -y --no-install-recommends ansible-core")
    root, builds = board.folder / "root", settings.pop("kplab_cache")
    settings.update(kplab_prefix=PREFIX, ansible_become_password=lab.password)
    (lab.checkout / "settings.json").write_text(json.dumps(settings))
    lab.pc.run(f"cp -r . {root}/home/pi/checkout && mkdir -p {builds} {root}{PREFIX}/cache")
    lab.pc.run(f"find {builds} -type f -exec cp -t {root}{PREFIX}/cache {{}} +")
    board.run(f"chown -R pi: /home/pi {PREFIX} && touch /run/before")

    def as_user(command):
        return board.run(f"runuser -l pi -c 'cd checkout && LANG=C.UTF-8 && {command}'", timeout=5400)

    playbook = "LC_ALL=C.UTF-8 ansible-playbook -i inventory/local.yml -e @settings.json site.yml"
    assert f". {PREFIX}/env.sh" in as_user(playbook)
    assert [file for file in board.run(NEW_FILES).split() if not file.startswith(PACKAGE_MANAGERS)] == []
    assert board.run(f"find {PREFIX} ! -user pi") == ""
    assert board.addresses() == ["192.168.10.8/24"]
    assert " changed=0 " in as_user(playbook)
    record = as_user(f". {PREFIX}/env.sh && timeout 500 mpiexec -n 2 kplab conv --n 333 --json 2>/dev/null")
    assert json.loads(record)["check"]["passed"]

"""The installed packages, and which of them need which."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ansible.module_utils.basic import AnsibleModule

from ansible.module_utils.kplab_common import run

# A line a package. Its fields: status, name, name with version, source, what it needs, what it provides.
QUERY = {
    "RedHat": [
        "rpm",
        "--query",
        "--all",
        "--queryformat",
        r"installed\t%{NAME}\t%{NAME}-%{VERSION}-%{RELEASE}.%{ARCH}\t%{SOURCERPM}\t"
        r"[%{REQUIRENAME} ]\t[%{PROVIDENAME} ][%{FILENAMES} ]\n",
    ],
    "Debian": [
        "dpkg-query",
        "--show",
        "--showformat",
        r"${db:Status-Status}\t${Package}\t${Package}=${Version}\t${source:Package}\t"
        r"${Pre-Depends} ${Depends}\t${Provides}\n",
    ],
}


@dataclass
class Package:
    name: str
    exact: str
    source: str
    needs: set[str]
    provides: set[str]


def names_in(family: str, field: str) -> set[str]:
    """Every alternative and every part of a condition counts: a package too many does no harm."""
    if family == "Debian":
        return set(re.sub(r"\(.*?\)|:\w+|[,|]", " ", field).split())
    return set(re.findall(r"[^\s()]+(?:\([^\s()]*\))*", field))


def installed_packages(module: AnsibleModule, family: str) -> list[Package]:
    rows = (line.split("\t", 5) for line in (run(module, *QUERY[family]) + "\t").split("\n") if line.strip())
    return [
        Package(name, exact, source, names_in(family, needs), {name, *names_in(family, provides)})
        for status, name, exact, source, needs, provides in rows
        if status == "installed"
    ]


def with_needs(packages: list[Package], names: Iterable[str]) -> set[str]:
    """Those of the names that are installed, and all that they need."""
    providers = defaultdict(list)
    for package in packages:
        for provided in package.provides:
            providers[provided].append(package)
    wanted = set(names)
    pending = [package for package in packages if package.name in wanted]
    found = {package.name for package in pending}
    while pending:
        for provider in (provider for need in pending.pop().needs for provider in providers.get(need, [])):
            if provider.name not in found:
                found.add(provider.name)
                pending.append(provider)
    return found

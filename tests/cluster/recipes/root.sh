#!/bin/bash
# Makes OUT/root, the file system that every virtual board starts from, and fetches what the test
# bed's mirror serves: OUT/debs, which site.yml has to install, and OUT/sources, which it builds.
set -euo pipefail
out=$1
root=$out/root

system=systemd,systemd-sysv,udev,dbus,libpam-systemd,openssh-server,network-manager,firewalld,nftables
system+=,python3,python3-apt,sudo,dnf,python3-dnf,rpm,createrepo-c,gnupg,netbase,iproute2,procps,xz-utils
# These are too large to unpack again in every scenario.
toolchain=g++,make,cmake,ccache,perl,libboost-program-options1.74-dev,gnuplot-nox,zlib1g-dev
withheld=(gfortran libboost-program-options-dev libfmt-dev libgmp-dev libpng-dev rsync ansible-core)

mmdebstrap --variant=minbase --include="$system,$toolchain" --dpkgopt=force-unsafe-io \
    --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' bookworm "$root"

sed -n 's/^deb /deb-src /p' "$root/etc/apt/sources.list" >"$root/etc/apt/sources.list.d/sources.list"
chroot "$root" apt-get update
chroot "$root" apt-get install --download-only -y --no-install-recommends "${withheld[@]}"
chroot "$root" sh -c 'cd /tmp && apt-get source --download-only mpich openblas nlohmann-json3'
mkdir "$out/debs" "$out/sources"
mv "$root"/var/cache/apt/archives/*.deb "$out/debs"
mv "$root"/tmp/*.orig.tar.* "$out/sources"
rm -rf "${root:?}"/tmp/* "$root"/var/lib/apt/lists/* "$root"/var/cache/apt/*.bin "$root"/etc/ssh/ssh_host_*

#!/bin/bash
# Builds NetworkManager with the ifcfg plugin, which openEuler has and Debian lacks, as a layer
# OUT/layer over the root in BASE. Runs in a mount namespace of its own.
set -euo pipefail
out=$1
base=$2
build=$out/build

mkdir "$build" "$out/upper" "$out/work"
mount -t overlay overlay -o "lowerdir=$base/root,upperdir=$out/upper,workdir=$out/work" "$build"
mount -t proc proc "$build/proc"
cp --remove-destination /etc/resolv.conf /etc/hosts "$build/etc"
chroot "$build" bash -euo pipefail <<'BUILD'
apt-get update
apt-get install -y --no-install-recommends meson pkgconf gettext xsltproc dpkg-dev libglib2.0-dev libdbus-1-dev \
    libndp-dev libudev-dev libsystemd-dev libgnutls28-dev uuid-dev </dev/null
cd /tmp
apt-get source network-manager
cd network-manager-*/
meson setup build --prefix=/usr --sysconfdir=/etc --localstatedir=/var --buildtype=plain \
    -Difcfg_rh=true -Dcrypto=gnutls -Dsession_tracking=systemd -Dsuspend_resume=systemd \
    -Dsystemdsystemunitdir=/lib/systemd/system -Dudev_dir=/lib/udev -Dlibaudit=no -Dtests=no -Dmore_asserts=0 \
    -D{polkit,selinux,ppp,modem_manager,ovs,nmcli,nmtui,nm_cloud_setup,concheck,libpsl,introspection,vapi,qt}=false
ninja -C build -j"$(nproc)" src/core/NetworkManager \
    src/core/settings/plugins/ifcfg-rh/libnm-settings-plugin-ifcfg-rh.so
install -Ds build/src/core/NetworkManager /layer/usr/sbin/NetworkManager
install -Ds -t "/layer$(dirname "$(find /usr/lib -name libnm-device-plugin-wifi.so)")" \
    build/src/core/settings/plugins/ifcfg-rh/*.so
BUILD
mv "$build/layer" "$out/layer"
umount -R "$build"
rm -rf "$build" "$out/upper" "$out/work"

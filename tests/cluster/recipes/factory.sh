#!/bin/bash
# Makes OUT/layer: what turns the root in BASE into a card from the factory, of FLAVOUR openeuler or
# debian. All cards of a flavour are clones, host keys and machine-id included.
set -euo pipefail
out=$1
base=$2
mirror=$3
flavour=$4
root=$out/root

mkdir "$root" "$out/layer" "$out/work"
mount -t overlay overlay -o "lowerdir=$base/root,upperdir=$out/layer,workdir=$out/work" "$root"
mount -t proc proc "$root/proc"
cp "$mirror/www/keys/later" "$root/etc/apt/trusted.gpg.d/mirror.asc"

chroot "$root" bash -euo pipefail <<'COMMON'
# The first four would change the kernel, which the boards share with the machine that runs them.
systemctl mask systemd-{binfmt,sysctl,modules-load,pstore}.service proc-sys-fs-binfmt_misc.automount \
    console-getty.service e2scrub_reap.service {apt-daily,apt-daily-upgrade,dpkg-db-backup,e2scrub_all,fstrim}.timer
ssh-keygen -A
systemd-id128 new >/etc/machine-id
cp --remove-destination /etc/machine-id /var/lib/dbus/machine-id
: >/etc/resolv.conf
rm -f /etc/apt/sources.list.d/* /etc/apt/apt.conf.d/*mmdebstrap /etc/NetworkManager/NetworkManager.conf
printf '[keyfile]\nunmanaged-devices=interface-name:wlan0\n' >/etc/NetworkManager/conf.d/wlan0.conf
printf 'cache_dir = /var/cache/ccache\numask = 000\nmax_size = 2G\nsloppiness = locale\n' >/etc/ccache.conf
for compiler in cc c++ gcc g++; do ln -s /usr/bin/ccache "/usr/local/bin/$compiler"; done
COMMON

if [[ $flavour == debian ]]; then
    chroot "$root" bash -euo pipefail <<'DEBIAN'
echo raspberrypi >/etc/hostname
printf '127.0.0.1\tlocalhost\n127.0.1.1\traspberrypi\n' >/etc/hosts
echo 'deb http://192.168.20.1/debs ./' >/etc/apt/sources.list
useradd --create-home --shell /bin/bash --groups sudo pi
echo 'pi:rasp berry$1' | chpasswd
systemctl disable firewalld
(umask 077 && nmcli --offline connection add type ethernet con-name 'Wired connection 1' ifname eth0 \
    ipv4.method manual ipv4.addresses 192.168.10.8/24 >/etc/NetworkManager/system-connections/wired.nmconnection)
DEBIAN
else
    chroot "$root" bash -euo pipefail <<'OPENEULER'
echo openEuler >/etc/hostname
printf '127.0.0.1\tlocalhost\n::1\tlocalhost\n' >/etc/hosts
rm /etc/debian_version /etc/os-release /usr/bin/{apt,apt-get,dpkg-query}
printf '%s\n' 'NAME="openEuler"' 'VERSION="22.03 (LTS-SP3)"' 'ID="openEuler"' 'VERSION_ID="22.03"' \
    'PRETTY_NAME="openEuler 22.03 (LTS-SP3)"' 'ANSI_COLOR="0;31"' | tee /usr/lib/os-release >/etc/os-release
echo 'openEuler release 22.03 (LTS-SP3)' >/etc/openEuler-release

groupadd wheel
echo '%wheel ALL=(ALL) ALL' >/etc/sudoers.d/wheel
useradd --create-home --shell /bin/bash --groups wheel openEuler
printf '%s:openEuler\n' root openEuler | chpasswd
printf 'auth %s\n' 'required pam_faillock.so preauth' 'sufficient pam_unix.so' '[default=die] pam_faillock.so authfail' \
    >/etc/pam.d/common-auth
echo 'account required pam_faillock.so' >>/etc/pam.d/common-account
printf 'deny = 3\nunlock_time = 60\n' >/etc/security/faillock.conf
echo 'Authorized users only. All activities may be monitored and reported.' >/etc/issue.net
printf '%s\n' 'Banner /etc/issue.net' 'AllowTcpForwarding no' 'AllowAgentForwarding no' >/etc/ssh/sshd_config.d/factory.conf

mkdir -p /etc/sysconfig/network-scripts /etc/yum.repos.d /etc/rpm /etc/dnf/vars
printf '[main]\nplugins=ifcfg-rh,keyfile\n' >/etc/NetworkManager/NetworkManager.conf
printf '%s\n' TYPE=Ethernet BOOTPROTO=static NAME=eth0 DEVICE=eth0 IPADDR=192.168.10.8 NETMASK=255.255.255.0 ONBOOT=yes \
    >/etc/sysconfig/network-scripts/ifcfg-eth0
echo '%_dbpath /var/lib/rpm' >/etc/rpm/macros
echo 22.03 >/etc/dnf/vars/releasever
rpm --initdb
printf '%s\n' '[OS]' name=OS baseurl=http://192.168.20.1/rpm/signed enabled=1 gpgcheck=1 \
    gpgkey=http://192.168.20.1/keys/original >/etc/yum.repos.d/openEuler.repo
OPENEULER
fi
umount -R "$root"
rm -rf "$root" "$out/work"

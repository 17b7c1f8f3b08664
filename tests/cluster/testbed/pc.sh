#!/bin/bash
# Usage: pc.sh CGROUP WWW
# The first process of the test bed's namespaces: the lab's PC, its switch, and its "internet".
# It ends when its standard input does, and the kernel then ends all else in the test bed.
set -euo pipefail
cgroup=$1
www=$2
(($$ == 1)) || { echo "pc.sh runs only in namespaces of its own" >&2; exit 2; }

mount -t tmpfs tmpfs /run
mount -t sysfs sysfs /sys
mkdir /run/cgroup /run/home
mount -t cgroup2 cgroup2 /run/cgroup
mkdir "/run/cgroup/$cgroup"
mount --bind "/run/cgroup/$cgroup" /sys/fs/cgroup
umount /run/cgroup

ip link set lo up
ip link add switch type bridge
ip link add air type bridge
# A bridge would otherwise change its MAC whenever a board is plugged in.
ip link set switch address 02:00:00:00:10:01 up
ip link set air address 02:00:00:00:20:01 up
ip address add 192.168.10.1/24 dev switch
ip address add 192.168.20.1/24 dev air
/usr/bin/python3 -m http.server --protocol HTTP/1.1 --bind 192.168.20.1 --directory "$www" 80 </dev/null >&2 &
until (: </dev/tcp/192.168.20.1/80) 2>/dev/null; do
    kill -0 $!
    sleep 0.1
done

echo ready
read -r || true

#!/bin/bash
# Usage: boot.sh NUMBER FLAVOUR FOLDER LAYERS CCACHE MAC
# Runs one board, on the test bed's PC, until it powers off.
set -euo pipefail
number=$1 flavour=$2 folder=$3 layers=$4 ccache=$5 mac=$6
name=board$number
REBOOT=133

connect() {
    ip netns add "$name"
    ip link add "wire$number" type veth peer name eth0 netns "$name" address "$mac"
    ip link set "wire$number" master switch
    tc qdisc replace dev "wire$number" root tbf rate 1gbit burst 256kb latency 20ms
    [[ ! -e $folder/plugged ]] || ip link set "wire$number" up
    # A Debian board is on "Wi-Fi" from the start, which has its default route and which MPI must not use.
    if [[ $flavour == debian ]]; then
        ip link add "radio$number" type veth peer name wlan0 netns "$name"
        ip link set "radio$number" master air up
        ip -n "$name" address add "192.168.20.1$number/24" dev wlan0
        ip -n "$name" link set wlan0 up
        ip -n "$name" route add default via 192.168.20.1 metric 600
    fi
}

disconnect() {
    ip link delete "wire$number"
    [[ $flavour != debian ]] || ip link delete "radio$number"
    ip netns delete "$name"
    find "/sys/fs/cgroup/$name" -depth -type d -delete
}

# The boards share this machine's clock, so they never get CAP_SYS_TIME.
boot() (
    mkdir "/sys/fs/cgroup/$name"
    echo "$BASHPID" >"/sys/fs/cgroup/$name/cgroup.procs"
    export SYSTEMD_NSPAWN_API_VFS_WRITABLE=network SYSTEMD_NSPAWN_UNIFIED_HIERARCHY=1
    exec unshare --cgroup --mount --pid --fork --mount-proc \
        sh -c 'umount /sys/fs/cgroup && mount -t cgroup2 cgroup2 /sys/fs/cgroup && exec "$@"' sh \
        nsenter --net="/run/netns/$name" systemd-nspawn --boot --directory="$folder/root" --machine="$name" \
        --register=no --keep-unit --link-journal=no --resolv-conf=off --timezone=off --console=read-only \
        --network-namespace-path="/run/netns/$name" --capability=CAP_NET_ADMIN --drop-capability=CAP_SYS_TIME \
        --bind="$ccache:/var/cache/ccache"
)

mkdir "$folder"/{root,changes,work}
mount -t overlay overlay -o "lowerdir=$layers,upperdir=$folder/changes,workdir=$folder/work,volatile" "$folder/root"
status=$REBOOT
while ((status == REBOOT)); do
    connect
    status=0
    boot || status=$?
    disconnect
done

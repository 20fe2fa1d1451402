#!/bin/sh
# usage: sandbox.sh <install> <node> <recorder> <out> <twin>, in new network, mount, UTS and PID namespaces.
# Loopback is the only interface and the home is an empty /home/demo, so no path of this machine is recorded.
set -eu
ip link set lo up
hostname demo
mount -t tmpfs tmpfs /mnt
runtime=/mnt/demo/.runtime
mkdir -p $runtime/openclaw $runtime/bin $runtime/recorder $runtime/out
touch $runtime/bin/node
mount --bind "$1" $runtime/openclaw
mount --bind "$2" $runtime/bin/node
mount --bind "$3" $runtime/recorder
mount --bind "$4" $runtime/out
mount --rbind /mnt /home
mount -t tmpfs tmpfs /tmp
cd /home/demo
.runtime/bin/node --no-warnings .runtime/recorder/play.mjs "$5"

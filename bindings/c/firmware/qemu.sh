#!/usr/bin/env bash
# Runs a program on one of QEMU's boards, with this folder's files and the standard streams.
#
#   [CPU=cortex-m0|cortex-m4|cortex-m7|cortex-m33] qemu.sh PROGRAM [WORD...]
#
# The board's clock counts instructions, so a run repeats exactly. An instruction takes 2^SHIFT ns:
# the default of 4 makes 62.5 million a second. A Cortex-M0 gets 100 million: see mps2.h.
# PLUGIN may name a plugin for QEMU.
set -euo pipefail

if (($# == 0)); then
  echo "usage: $0 PROGRAM [WORD...]" >&2
  exit 2
fi
host=enable=on,target=native,arg=program
for word in "${@:2}"; do host+=,arg=${word//,/,,}; done
# QEMU warns if the MPS2's network chip is not connected, so it gets an isolated network.
shut=(-nic "user,restrict=on")
case ${CPU:-cortex-m4} in
  cortex-m0)
    board=(microbit -global nrf51-soc.flash-size=4194304 -global nrf51-soc.sram-size=4194304)
    SHIFT=${SHIFT:-3}
    ;;
  cortex-m4) board=(mps2-an386 "${shut[@]}") ;;
  cortex-m7) board=(mps2-an500 "${shut[@]}") ;;
  cortex-m33) board=(mps2-an505 "${shut[@]}") ;;
  *)
    echo "$0: there is no board for $CPU" >&2
    exit 2
    ;;
esac
exec qemu-system-arm -machine "${board[@]}" -display none -monitor none -serial none \
  ${PLUGIN:+-plugin "$PLUGIN"} \
  -icount "shift=${SHIFT:-4},align=off,sleep=off" -semihosting-config "$host" -kernel "$1"

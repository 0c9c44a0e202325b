#!/usr/bin/env bash
# Runs a program on QEMU's Cortex-M4 board, with this folder's files and the standard streams.
#
#   qemu.sh PROGRAM [WORD...]
#
# The board's time passes by instructions alone, so a run repeats exactly. Each takes 2^SHIFT ns:
# the default of 4 makes 62.5 million a second.
set -euo pipefail

if (($# == 0)); then
  echo "usage: $0 PROGRAM [WORD...]" >&2
  exit 2
fi
host=enable=on,target=native,arg=program
for word in "${@:2}"; do host+=,arg=${word//,/,,}; done
# The board has a network chip, which QEMU warns of unless it is given a network: this one is shut.
exec qemu-system-arm -machine mps2-an386 -display none -monitor none -serial none \
  -nic user,restrict=on -icount "shift=${SHIFT:-4},align=off,sleep=off" \
  -semihosting-config "$host" -kernel "$1"

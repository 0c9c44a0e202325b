#!/usr/bin/env bash
# Prints the library's version, such as 1.2.3.
set -euo pipefail
awk '$1 == "#define" && $2 ~ /^EW_VERSION_(MAJOR|MINOR|PATCH)$/ { print $3 }' \
  "$(dirname "$0")/../../Include/ewallet.h" | paste -s -d .

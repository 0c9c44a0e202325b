#!/usr/bin/env bash
# Installs what is missing for the named sections of ci/packages.txt, and says so.
# The section "python" also brings build/venv up to date with ci/requirements.txt,
# and "bench" does the same for build/bench-venv and ci/bench-requirements.txt.
#
#   ci/setup.sh SECTION...
set -euo pipefail
cd "$(dirname "$0")/.."

fail() {
  echo "setup: $*" >&2
  exit 1
}

packages_in() {
  local section
  for section in "$@"; do
    grep -qxF "[$section]" ci/packages.txt || fail "ci/packages.txt has no section [$section]"
    awk -v wanted="[$section]" '/^\[/ { inside = $1 == wanted; next }
      inside && NF && !/^#/ { print $1 }' ci/packages.txt
  done
}

install_packages() {
  local wanted installed missing as_root=()
  wanted=$(packages_in "$@" | sort -u)
  if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    echo "setup: this is not Debian or Ubuntu, so no system package is installed for you." >&2
    echo "setup: if the next step fails, install your system's form of: ${wanted//$'\n'/ }" >&2
    return
  fi
  # A package that has been renamed is still there under the old name that it provides.
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' |
    sed -n 's/^installed //p' | tr -s ', ' '\n' | sort -u)
  mapfile -t missing < <(comm -23 <(echo "$wanted") <(echo "$installed") | grep .)
  ((${#missing[@]})) || return 0

  echo "setup: installing ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "no sudo here. As root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  # One unreachable package source fails the update, though the others may have all we need.
  "${as_root[@]}" apt-get -qq update || echo "setup: going on with the old package lists" >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq -y -o DPkg::Lock::Timeout=120 --no-install-recommends install "${missing[@]}"
}

install_python_packages() {
  local venv=$1 list=$2
  if [[ -x $venv/bin/python ]] && cmp -s "$list" "$venv/requirements.txt"; then
    return
  fi
  python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
    fail "the tests need Python 3.11 or later, and python3 is $(python3 --version)"
  echo "setup: installing the Python packages of $list in $venv"
  [[ -x $venv/bin/python && -x $venv/bin/pip ]] || python3 -m venv --clear "$venv"
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check -r "$list"
  cp "$list" "$venv/requirements.txt"
}

(($#)) || fail "usage: ci/setup.sh SECTION..."
command -v swiftc >/dev/null || fail "Swift 6.3 or later is needed, and swiftc is not on the PATH"
# Two installers must not run at once.
mkdir -p build
exec 9>build/setup.lock
flock 9
install_packages "$@"
if [[ " $* " == *" python "* ]]; then
  install_python_packages build/venv ci/requirements.txt
fi
if [[ " $* " == *" bench "* ]]; then
  install_python_packages build/bench-venv ci/bench-requirements.txt
fi

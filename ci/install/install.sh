#!/usr/bin/env bash
# Installs what is in build/, or removes it again. It builds nothing and needs no Swift.
#
#   [PREFIX=...] [DESTDIR=...] ci/install/install.sh install|uninstall
#
# docs/installing.md lists the variables.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=ci/install/common.sh
source ci/install/common.sh

action=${1:-}
[[ $action == install || $action == uninstall ]] || fail "usage: $0 install|uninstall"

# absolute PATH BASE. Some shells leave the ~ of PREFIX=~/.local as it is.
absolute() {
  case $1 in
    \~ | \~/*) realpath -ms "$HOME${1#\~}" ;;
    /*) realpath -ms "$1" ;;
    *) realpath -ms "$2/$1" ;;
  esac
}

prefix=$(absolute "${PREFIX:-${prefix:-/usr/local}}" "$PWD")
bin=$(absolute "${BINDIR:-bin}" "$prefix")
lib=$(absolute "${LIBDIR:-lib}" "$prefix")
include=$(absolute "${INCLUDEDIR:-include}" "$prefix")
data=$(absolute "${DATADIR:-share}" "$prefix")
man=$(absolute "${MANDIR:-$data/man}" "$prefix")
root=${DESTDIR:+$(absolute "$DESTDIR" "$PWD")}
cmake=$lib/cmake/ewallet
soname=libewallet.so.${version%%.*}

# put MODE PATH COMMAND...: the file holds what the command prints.
put() {
  [[ $action == install ]] || {
    remove "$2"
    return
  }
  "${@:3}" >"$scratch"
  install -D -m "$1" "$scratch" "$root$2" ||
    fail "cannot write $root$2. Use sudo, or a PREFIX of your own such as ~/.local"
  echo "installed $root$2"
}

link() {
  if [[ $action == install ]]; then ln -sfn "$1" "$root$2"; else remove "$2"; fi
}

remove() {
  rm -fv "$root$1"
}

# Through ${prefix} where it can be, so that pkg-config --define-prefix moves it too.
for_pkg_config() {
  local escaped
  escaped=$(printf %s "${1#"$prefix/"}" | sed 's/[[:space:]\\"#'\'']/\\&/g')
  if [[ $1 == "$prefix/"* ]]; then echo "\${prefix}/$escaped"; else echo "$escaped"; fi
}

pkg_config_file() {
  fill ewallet.pc.in PREFIX "${PKG_CONFIG_PREFIX:-$(for_pkg_config "$prefix")}" \
    LIBDIR "$(for_pkg_config "$lib")" INCLUDEDIR "$(for_pkg_config "$include")"
}

cmake_file() {
  fill ewallet-config.cmake.in SONAME "$soname" \
    INCLUDEDIR "$(realpath -m --relative-to="$root$cmake" "$root$include")" \
    LIBDIR "$(realpath -m --relative-to="$root$cmake" "$root$lib")"
}

if [[ $action == install ]]; then
  for built in build/libewallet.a build/libewallet.so build/ew; do
    [[ -f $built ]] || fail "there is no $built. Run make first, as yourself and with Swift"
  done
  [[ $(build/ew --version) == *" $version" ]] ||
    fail "build/ is not of version $version. Run make first, as yourself and with Swift"
  scratch=$(mktemp)
  trap 'rm -f "$scratch"' EXIT
fi

put 644 "$include/ewallet.h" cat Include/ewallet.h
put 644 "$lib/libewallet.a" cat build/libewallet.a
put 755 "$lib/libewallet.so.$version" cat build/libewallet.so
link "libewallet.so.$version" "$lib/$soname"
link "$soname" "$lib/libewallet.so"
put 644 "$lib/pkgconfig/ewallet.pc" pkg_config_file
put 644 "$cmake/ewallet-config.cmake" cmake_file
put 644 "$cmake/ewallet-config-version.cmake" fill ewallet-config-version.cmake.in
put 755 "$bin/ew" cat build/ew
put 644 "$man/man1/ew.1" build/ew manual
put 644 "$data/bash-completion/completions/ew" build/ew completion bash
put 644 "$data/zsh/site-functions/_ew" build/ew completion zsh

if [[ $action == uninstall && -d $root$cmake ]]; then
  rmdir --ignore-fail-on-non-empty "$root$cmake"
fi
# The loader finds a library in /usr/local/lib only through its cache.
if [[ -z $root && (-n ${LDCONFIG:-} || $EUID == 0) ]]; then
  PATH=$PATH:/sbin "${LDCONFIG:-ldconfig}" || echo "$action: run ldconfig yourself" >&2
fi

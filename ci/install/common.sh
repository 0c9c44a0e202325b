# shellcheck shell=bash
# What install.sh and dist.sh share. Both run in the root of the checkout.

version=$(ci/install/version.sh)

fail() {
  echo "$(basename "$0" .sh): $*" >&2
  exit 1
}

# fill TEMPLATE [NAME VALUE]...: prints the template with each @NAME@, and @VERSION@, replaced.
fill() {
  local text
  text=$(<"ci/install/$1")
  set -- "${@:2}" VERSION "$version"
  while (($#)); do
    text=${text//"@$1@"/"$2"}
    shift 2
  done
  printf '%s\n' "$text"
}

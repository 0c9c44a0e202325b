#!/usr/bin/env bash
# Packs an installation with firmware archives, the manual and all that it links to. The same files
# give the same tarball, whoever packs them and whenever.
#
#   ci/install/dist.sh NAME.tar.gz build/firmware/TARGET/libewallet.a...
# shellcheck disable=SC2016 # pkg-config expands ${pcfiledir} and ${prefix}, not the shell
set -euo pipefail
(($# >= 2)) || {
  echo "usage: $0 NAME.tar.gz build/firmware/TARGET/libewallet.a..." >&2
  exit 2
}
tarball=$(realpath -m "$1")
cd "$(dirname "$0")/../.."
# shellcheck source=ci/install/common.sh
source ci/install/common.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
name=$(basename "$tarball" .tar.gz)
top=$work/$name

env -u BINDIR -u LIBDIR -u INCLUDEDIR -u DATADIR -u MANDIR DESTDIR="$work" PREFIX="/$name" \
  PKG_CONFIG_PREFIX='${pcfiledir}/../..' ci/install/install.sh install >/dev/null
# The debugging information names the folder that it was built in.
strip "$top/bin/ew"

for archive in "${@:2}"; do
  folder=firmware/$(basename "$(dirname "$archive")")
  install -D -m 644 "$archive" "$top/$folder/libewallet.a"
  fill ewallet.pc.in PREFIX '${pcfiledir}/../..' LIBDIR "\${prefix}/$folder" \
    INCLUDEDIR '${prefix}/include' >"$top/$folder/ewallet.pc"
done

cp -R build/sdk "$top/sdk"

cp -R --parents LICENSE {README,CONTRIBUTING,SECURITY}.md docs bindings/c \
  bindings/gateway/*.{py,toml} Tests/Golden/{*.[ch],embed.py,vectors} \
  Tests/Support/C/{contacts.h,parties.[ch]} "$top"
# Links to the header follow it to where it is installed.
sed -i 's|Include/ewallet\.h|include/ewallet.h|g' "$top/README.md" "$top"/docs/*.md

# Without a date of the packer's choosing, every file is of the last commit's.
date=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct 2>/dev/null || echo 0)}
tar -C "$work" --format=ustar --sort=name --mtime="@$date" --owner=0 --group=0 --numeric-owner \
  --mode=u+w,go-w,a+rX,a-s -cf - "$name" | gzip --no-name >"$work/packed"
install -D -m 644 "$work/packed" "$tarball"
echo "packed $tarball"

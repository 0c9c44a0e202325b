#!/usr/bin/env bash
# Runs the Java tests on Debian's JVM for another processor, which is unpacked and not installed.
#
#   Tests/Bindings/Android/emulated-jvm.sh ANDROID_ABI DEBIAN_ARCHITECTURE EMULATOR
set -euo pipefail
cd "$(dirname "$0")/../../.."
abi=$1 architecture=$2 emulator=$3
root=build/android/jvm-$architecture
home=$root/usr/lib/jvm/java-17-openjdk-$architecture
work=$(mktemp -d) policy=$(mktemp -d -p /dev/shm)
trap 'rm -rf "$work" "$policy"' EXIT

if [[ ! -d $root ]]; then
  mkdir -p "$work/lists/partial"
  apt=(apt-get -qq -o Dir::State="$work" -o Dir::State::status=/dev/null -o Dir::Cache="$work")
  apt+=(-o APT::Architecture="$architecture" -o APT::Architectures="$architecture")
  "${apt[@]}" update
  packages=(openjdk-17-jre-headless libc6 libstdc++6 libgcc-s1 zlib1g libffi8 libatomic1)
  (cd "$work" && "${apt[@]}" download "${packages[@]}")
  for package in "$work"/*.deb; do dpkg -x "$package" "$work/root"; done
  find "$work/root" -type l -lname '/*' | while read -r link; do
    ln -sfn "$PWD/$root$(readlink "$link")" "$link"
  done
  mv "$work/root" "$root"
fi

# Under QEMU a 32-bit JVM cannot list a folder on ext4, and javax.crypto lists this one.
cp "$root"/etc/java-17-openjdk/security/policy/unlimited/* "$policy"
rm -rf "$home/conf/security/policy/unlimited"
ln -s "$policy" "$home/conf/security/policy/unlimited"

EW_JAVA_ABI=$abi EW_JAVA="$emulator -L $root $home/bin/java -Xint" \
  build/venv/bin/pytest Tests/Bindings/Android -k java_interface

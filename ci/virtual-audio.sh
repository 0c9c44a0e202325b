#!/usr/bin/env bash
# Runs a command with a private sound device, on which whatever is played is also recorded.
#
#   ci/virtual-audio.sh [--browser RATE] COMMAND [ARGUMENT...]
#
# The command sees the ALSA devices `default`, `speaker` and `microphone`, and no real ones. They
# lead to a PulseAudio null sink that lives only as long as the command. With --browser it runs at
# that sample rate, and is also the default speaker and microphone of a PulseAudio client.
set -euo pipefail

rate=48000 microphone=()
if [[ ${1-} == --browser && $# -ge 2 ]]; then
  # Chromium hides a sink's monitor, but not a source that is made from one.
  rate=$2 microphone=(-L "module-remap-source source_name=microphone master=air.monitor")
  shift 2
fi

if (($# == 0)); then
  echo "usage: $0 [--browser RATE] COMMAND [ARGUMENT...]" >&2
  exit 2
fi
if ! command -v pulseaudio >/dev/null; then
  echo "$0: pulseaudio is missing; 'make demo' installs it" >&2
  exit 2
fi

# Not under TMPDIR, which may be too long for a socket's path.
folder=$(mktemp -d /tmp/ew-audio.XXXXXX)
server=
clean_up() {
  if [[ -n $server ]]; then
    kill "$server" 2>/dev/null || true
    wait "$server" 2>/dev/null || true
  fi
  rm -rf "$folder"
}
trap clean_up EXIT

# Chromium takes the server's default rate for the device's.
printf '%s-sample-rate = %s\n' default "$rate" alternate "$rate" >"$folder/daemon.conf"

# The socket is loaded last, so the sink is ready once it exists. Without norewinds, a recorder's
# first read stalls and samples are lost.
env -i PATH="$PATH" HOME="$folder" XDG_RUNTIME_DIR="$folder" PULSE_CONFIG="$folder/daemon.conf" \
  pulseaudio -n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --disable-shm=yes \
  --realtime=no --high-priority=no \
  -L "module-null-sink sink_name=air rate=$rate channels=1 format=s16le norewinds=1" \
  "${microphone[@]}" \
  -L "module-native-protocol-unix socket=$folder/socket auth-anonymous=1" \
  </dev/null >"$folder/log" 2>&1 &
server=$!

for _ in {1..500}; do
  if [[ -S $folder/socket ]] || ! kill -0 "$server" 2>/dev/null; then break; fi
  sleep 0.02
done
if [[ ! -S $folder/socket ]]; then
  echo "$0: pulseaudio did not start:" >&2
  cat "$folder/log" >&2
  exit 2
fi

cat >"$folder/alsa.conf" <<END
pcm.speaker { type pulse server "unix:$folder/socket" device "air" }
pcm.microphone { type pulse server "unix:$folder/socket" device "air.monitor" }
pcm.default {
  type asym
  playback.pcm "speaker"
  capture.pcm "microphone"
  hint.description "Virtual air: records what it plays"
}
pcm.plug { @args [ SLAVE ] @args.SLAVE.type string type plug slave.pcm \$SLAVE }
END

ALSA_CONFIG_PATH=$folder/alsa.conf PULSE_SERVER=unix:$folder/socket PULSE_COOKIE=$folder/cookie "$@"

#!/usr/bin/env bash
# Shows a payment, and a message between two ew processes, live on a virtual ALSA device.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ ${1-} != --on-virtual-device ]]; then
  exec ci/virtual-audio.sh ci/demo.sh --on-virtual-device
fi

folder=$(mktemp -d)
listener=
trap '[[ -z $listener ]] || kill "$listener" 2>/dev/null; rm -rf "$folder"' EXIT

fail() {
  echo "The demo failed: $1" >&2
  cat "$folder/talk" >&2
  exit 1
}

transfer() {
  local profile=$1 message=$2
  : >"$folder/talk"
  build/ew listen --count 1 --timeout 30 >"$folder/heard" 2>>"$folder/talk" &
  listener=$!
  until grep -q '^Listening' "$folder/talk"; do
    kill -0 "$listener" 2>/dev/null || fail "the listener did not start"
    sleep 0.05
  done

  echo "  \$ ew send --profile $profile '$message'"
  build/ew send --profile "$profile" "$message"
  wait "$listener" || fail "nothing arrived"
  listener=
  [[ $(<"$folder/heard") == "$message" ]] || fail "something else arrived"
  echo "  ew listen heard: $(<"$folder/heard")"
  echo
}

echo "All that follows is live through ALSA, on a virtual sound device, so you will hear nothing."
echo
echo "  \$ ew demo --live"
build/ew demo --live 2>&1 | sed 's/^/  /'
echo
echo "Any other data goes the same way. One process plays it, and another listens:"
echo
transfer tap "Table 12 is ready"

cat <<'END'
To hear the payment on your own speaker and microphone:
  build/ew demo --live
To send a message aloud, use two terminals, or two machines side by side:
  build/ew listen
  build/ew send 'Hello'
END

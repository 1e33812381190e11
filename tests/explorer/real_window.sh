#!/usr/bin/env bash
# Drives a real window under Xvfb, as a user would: tests/explorer/real_window.sh WARPBROT
set -euo pipefail
if ! command -v xvfb-run xdotool >/dev/null; then
  echo "Skipped: this needs xvfb-run and xdotool."
  exit 77
fi
[[ ${2:-} == inside ]] || exec xvfb-run -a -s '-screen 0 1024x768x24' "$0" "$1" inside

warpbrot=$1
scratch=$(mktemp -d)
trap 'kill "$explorer" 2>/dev/null || true; rm -r "$scratch"' EXIT
cd "$scratch"
fail() { echo "$*" >&2 && exit 1; }
await() {
  for _ in {1..300}; do
    if "$@"; then return; fi
    sleep 0.1
  done
  fail "Waited in vain for: $*"
}
ticks() { awk '{print $14 + $15}' "/proc/$explorer/stat"; }
idle() {
  local before
  before=$(ticks)
  sleep 1
  (($(ticks) - before <= 1))
}

env -u WAYLAND_DISPLAY -u SDL_VIDEODRIVER XDG_DATA_HOME="$scratch" SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0 \
  "$warpbrot" explore --size 640x480 --backend cpu &
explorer=$!
await xdotool search --onlyvisible --name '^Warpbrot$'
window=$(xdotool search --onlyvisible --name '^Warpbrot$')
await idle
xdotool windowfocus "$window" mousemove --window "$window" 400 200 click --repeat 4 --delay 30 4
await idle
xdotool mousedown 1 mousemove_relative 30 40 mouseup 1 windowsize "$window" 600 400
await idle
xdotool key b key s
await test -s warpbrot-001.png
xdotool key s
await test -s warpbrot-002.png
xdotool key q
wait "$explorer"

grep -aq '"zoom":"5.3332","width":600,"height":400' warpbrot-001.png || fail "Four notches and a resize were not followed."
grep -q '"zoom": "5.3332"' warpbrot/bookmarks.json || fail "The bookmark was not stored."
"$warpbrot" render warpbrot-001.png -o again.png
cmp warpbrot-001.png again.png

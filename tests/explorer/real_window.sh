#!/usr/bin/env bash
# Drives a real window under Xvfb, as a user would: tests/explorer/real_window.sh WARPBROT
set -euo pipefail
if ! command -v xvfb-run >/dev/null || ! command -v xdotool >/dev/null || ! command -v setxkbmap >/dev/null; then
  echo "Skipped: this needs xvfb-run, xdotool and setxkbmap."
  exit 77
fi
[[ ${2:-} == inside ]] || exec xvfb-run -a -s '-screen 0 1280x800x24 -noreset' "$0" "$1" inside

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

export XDG_DATA_HOME=$scratch XDG_CACHE_HOME=$scratch/cache
start() {
  env -u WAYLAND_DISPLAY -u SDL_VIDEODRIVER SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0 \
    "$warpbrot" explore --backend cpu --ui-scale 1 "$@" &
  explorer=$!
  await xdotool search --onlyvisible --name '^Warpbrot$' >/dev/null
  window=$(xdotool search --onlyvisible --name '^Warpbrot$')
  await idle
  xdotool windowfocus "$window"
}
at() { xdotool mousemove --window "$window" "$@"; }
# The last view is stored as soon as the picture has settled.
kept() { grep -qs -- "$1" warpbrot/explorer.json; }
depth() { sed -n 's/.*"zoom": "\(.*\)".*/\1/p' warpbrot/explorer.json; }
deeper_than() { awk -v now="$(depth)" -v before="$1" 'BEGIN { exit !(now + 0 > 2 * before) }'; }
ended() { ! kill -0 "$explorer" 2>/dev/null; }

echo "The wheel, a drag, a resize and snapshots. The panels take 352x54 of the window."
start --size 640x480
at 400 200 click --repeat 4 --delay 30 4
await idle
xdotool mousedown 1 mousemove_relative 30 40 mouseup 1 windowsize "$window" 952 454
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

echo "One whole piece. The side panel starts at x = 320, and its rows do not depend on the font."
start --size 320x586 --samples 1
xdotool key g type 'Re: -1.7686 Im: 0.0017 Zoom: 2e4 Iterations: 3000'
xdotool key Return
await kept '"re": "-1.7686"'
at 520 163 click 1 type 'quite deep'
xdotool key Return
await idle
[[ $(depth) == 2e4 ]] || fail "Bad text moved the view."
xdotool key Escape
for _ in first second; do
  before=$(depth)
  at 220 220 key 2
  await deeper_than "$before"
  await idle
done
at 425 44 click 1
at 491 131 mousedown 1 mousemove_relative 20 0 mouseup 1
await kept '@0.5645'
at 355 44 click 1
at 450 448 click 1 type 'My piece'
xdotool key Return
await grep -q '"name": "My piece"' warpbrot/bookmarks.json
echo mine >piece.png
at 495 44 click 1
at 520 287 click 1 type piece.png
at 400 345 click 1
await idle
[[ $(<piece.png) == mine ]] || fail "A file was replaced without asking."
xdotool key Escape
at 400 345 click 1
await idle
at 555 355 click 1
await grep -aq '"width":640,"height":1172' piece.png
xdotool key q
wait "$explorer"
"$warpbrot" render 'My piece' --size 640x1172 --samples 4 -o again.png
cmp piece.png again.png

echo "It reopens there, after a crash too, and Q quits under a Russian layout."
start --last
before=$(depth)
xdotool key plus key plus
await deeper_than "$before"
await idle
before=$(depth)
kill -KILL "$explorer"
wait "$explorer" 2>/dev/null || true
setxkbmap ru
start --size 320x240
xdotool key 46 key 39 # L and S, by their places
await test -s warpbrot-003.png
xdotool key 24
await ended
wait "$explorer"
grep -aqF "\"zoom\":\"$before\"" warpbrot-003.png || fail "The last view was not restored."
grep -aq '@0.5645' warpbrot-003.png || fail "The gradient was not restored."

#!/usr/bin/env bash
# c_example.sh COMMAND...: runs a build of examples/library/example.c, and checks what it prints and writes.
set -euo pipefail
picture=$(mktemp)
trap 'rm "$picture"' EXIT

printed=$("$@" "$picture")
diff - <(echo "$printed") <<'END'
warp efficiency: 70.5%
sums: 11 22 33
END
[[ $(head -n 1 "$picture") == "P6 320 240 255" ]]
(($(wc -c <"$picture") == 15 + 3 * 320 * 240))
(($(od -An -v -j15 -w3 -tx1 "$picture" | sort -u | wc -l) > 1000)) # colours

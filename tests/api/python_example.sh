#!/usr/bin/env bash
# python_example.sh LIBRARY: runs examples/library/example.py, and checks what it prints.
set -euo pipefail
if ! python3 -c 'import ctypes, sys; assert sys.version_info >= (3, 9)' 2>/dev/null; then
  echo "SKIPPED: this needs Python 3.9 with ctypes"
  exit 77
fi

printed=$(python3 "$(dirname "$0")/../../examples/library/example.py" "$1")
# The middle row is the real axis, where the set runs from -2 to 0.25: 18 or 19 pixels of 0.12.
[[ $(sed -n 13p <<<"$printed") =~ ^\ +#{36,38}$ ]]
diff - <(tail -n 3 <<<"$printed") <<'END'
warp efficiency: 30.5%
sums: 11 22 33
refused: zoom must be above 0, not '-1'
END

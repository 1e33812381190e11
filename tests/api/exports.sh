#!/usr/bin/env bash
# exports.sh LIBRARY: it exports the header's functions and nothing else, and needs no window system, driver or codec.
set -euo pipefail
header=$(dirname "$0")/../../include/warpbrot/warpbrot.h

diff <(grep '^WARPBROT_API' "$header" | grep -o 'warpbrot_[a-z_]*(' | tr -d '(' | sort) \
  <(nm --dynamic --defined-only "$1" | awk '{ print $3 }' | sort)

dynamic=$(LC_ALL=C readelf --dynamic "$1")
grep -E 'SONAME.*\[libwarpbrot\.so\.[0-9]+\]' <<<"$dynamic"
if grep -i -E 'NEEDED.*(sdl|imgui|x11|cuda|cupti|nvrtc|openexr|jpeg|tiff)' <<<"$dynamic"; then exit 1; fi

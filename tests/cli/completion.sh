#!/usr/bin/env bash
# completion.sh SHELL PROGRAM: what the shell's completion script offers for some lines.
set -euo pipefail
shell=$1
script=$(dirname "$(readlink -f "$0")")/../../tools/completion/warpbrot.$shell
PATH=$(dirname "$2"):$PATH
if ! command -v "$shell" >/dev/null; then
  echo "SKIPPED: $shell is not installed"
  exit 77
fi
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"
export HOME=$scratch

# shellcheck disable=SC2016,SC2034
offers() {
  case $shell in
    bash)
      # shellcheck source=tools/completion/warpbrot.bash
      source "$script"
      read -r -a COMP_WORDS <<<"$1"
      [[ $1 != *' ' ]] || COMP_WORDS+=('')
      COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
      _warpbrot warpbrot
      printf '%s\n' "${COMPREPLY[@]}"
      ;;
    zsh) # Its completion system needs a terminal, so _describe is replaced.
      zsh -f -c '_describe() { print -l -- ${${(P)2}%%:*} }
                 words=("${(@s: :)1}") CURRENT=$#words PREFIX=$words[-1]
                 () { source $1 } $2' zsh "$1" "$script"
      ;;
    fish) fish --no-config -c 'source $argv[2]; complete --do-complete $argv[1]' "$1" "$script" | cut -f 1 ;;
  esac
}

# expect LINE OFFERS
expect() {
  local found
  found=$(offers "$1" | LC_ALL=C sort | paste -s -d " ")
  [[ $found == "$2" ]] || {
    echo "'$1' offers '$found', not '$2'"
    exit 1
  }
}

expect 'warpbrot ren' render
expect 'warpbrot profile ev' evenodd
expect 'warpbrot --v' --version
expect 'warpbrot render --back' --backend
expect 'warpbrot render --backend ' 'auto cpu cuda'
expect 'warpbrot render --flip --re -0.5 seah' seahorse
expect 'warpbrot profile mandelbrot home --kernel div' divergent
expect 'warpbrot render home seah' ''
expect 'warpbrot render -o ' ''

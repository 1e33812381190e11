# shellcheck shell=bash
# Where the program offers nothing, file names are completed.
_warpbrot() {
  local IFS=' '
  mapfile -t COMPREPLY < <("${1/#\~\//$HOME/}" completion --line "${COMP_WORDS[*]:0:COMP_CWORD+1}" 2>/dev/null | cut -f 1)
}
complete -o default -F _warpbrot warpbrot

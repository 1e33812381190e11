#compdef warpbrot
# Where the program offers nothing, file names are completed.
local -a offers
offers=(${(f)"$(${~words[1]} completion --line "${(j: :)words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
offers=(${offers/$'\t'/:})
_describe warpbrot offers || _files

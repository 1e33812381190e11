# Where the program offers nothing, file names are completed.
function __warpbrot_offers
    set -l words (commandline --tokenize --current-process --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    $words[1] completion --line "$words $typed" 2>/dev/null | string match --entire --regex .
    or __fish_complete_path "$typed"
end
complete --command warpbrot --no-files --arguments '(__warpbrot_offers)'

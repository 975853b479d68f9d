function __tssh_offers
    set -l offers (command tssh completion fish --line=(commandline -cp | string collect) 2>/dev/null)
    if test "$offers[1]" = :files
        __fish_complete_path (commandline -ct | string replace -r '^--[^=]*=' '')
    else
        string join \n -- $offers
    end
end
complete -c tssh -f -a '(__tssh_offers)'

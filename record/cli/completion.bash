# Completes ttyreel's tools in bash. reel-ctl works out the candidates.
_ttyreel() {
    local line=${COMP_LINE:0:COMP_POINT} words word typed kept
    # Without -r, so that an escaped space stays inside its word. The dot keeps an empty last word.
    # shellcheck disable=SC2162
    read -a words <<<"$line."
    typed=${words[${#words[@]} - 1]%.}
    words[${#words[@]} - 1]=$typed
    # Bash replaces only what follows the last of these.
    kept=${typed%"${typed##*[:=]}"}
    COMPREPLY=()
    while IFS= read -r word; do
        word=${word%%$'\t'*}
        if [ -n "$word" ]; then
            COMPREPLY+=("$(printf %q "${word#"$kept"}")")
        else
            compopt -o filenames
            while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen -f -- "$2")
        fi
    done < <(reel-ctl complete "${1##*/}" "${words[@]:1}" 2>/dev/null)
}
complete -F _ttyreel reel-record reel-replay reel-snap reel-export reel-ctl reel-demo reel-web

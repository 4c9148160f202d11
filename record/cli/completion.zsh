#compdef reel-record reel-replay reel-snap reel-export reel-ctl reel-demo reel-web
# Completes ttyreel's tools in zsh. reel-ctl works out the candidates.
local line help before=$compstate[nmatches]
local -a candidates
for line in ${(f)"$(reel-ctl complete ${words[1]:t} "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"}; do
    help=${line#*$'\t'}
    if [[ $line == $'\t' ]]; then
        _files
    else
        candidates+=("${${${line%%$'\t'*}//\\/\\\\}//:/\\:}${help:+:$help}")
    fi
done
_describe ttyreel candidates
(( compstate[nmatches] > before ))

# Completes ttyreel's tools in fish. reel-ctl works out the candidates.
function __ttyreel_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct | string unescape)
    for line in (reel-ctl complete (string replace -r '.*/' '' -- $words[1]) $words[2..] "$typed" 2>/dev/null)
        if test $line = \t
            __fish_complete_path "$typed"
        else
            printf '%s\n' $line
        end
    end
end

for tool in reel-record reel-replay reel-snap reel-export reel-ctl reel-demo reel-web
    complete -c $tool -e
    complete -c $tool -f -a '(__ttyreel_complete)'
end

#!/bin/sh
# demo.sh FOLDER: records bash, and leaves the recording's text, PNG, SVG and GIF there.
set -eu
mkdir -p "$1"
out=$(cd "$1" && pwd)
TTYREEL_HOME=$(mktemp -d)
export TTYREEL_HOME
trap 'rm -rf "$TTYREEL_HOME"' EXIT

reel-record --headless --size 72x14 --overwrite -o "$out/demo.cast" \
    --env 'PS1=\[\e[1;35m\]❯\[\e[m\] ' --env HISTFILE=/dev/null \
    --step 'wait --prompt' \
    --step 'type "ls --color=auto -F"' --step 'keys enter' --step 'wait --for Makefile' \
    --step 'wait --prompt' --step 'sleep 1s' \
    --step 'type "grep --color=auto -m3 -n reel- Makefile"' --step 'keys enter' \
    --step 'wait --for "^[0-9]+:"' --step 'wait --prompt' \
    -- bash --norc
reel-replay "$out/demo.cast" | tee "$out/demo.txt"
reel-snap "$out/demo.cast" --title demo -o "$out/demo.png"
reel-snap "$out/demo.cast" --title demo -o "$out/demo.svg"
reel-export "$out/demo.cast" --title demo -o "$out/demo.gif"
echo "See $out/demo.txt, .png, .svg and .gif"

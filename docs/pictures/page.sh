#!/bin/sh
# page.sh FOLDER: pictures the page of a short session in Chromium, with the tools on PATH.
set -eu
out=$(cd "$1" && pwd)
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export TTYREEL_HOME="$work/.store" HISTFILE=/dev/null
unset MAKEFLAGS MAKELEVEL
cd "$work"

cp "$here/report.c" .
printf 'CFLAGS = -Wall -Werror -fdiagnostics-color\nreport:\n' >Makefile

PS1='\[\e[1;35m\]❯\[\e[m\] ' reel-record -q -d --name release --size 84x22 -- bash --norc >/dev/null
for line in 'ls' 'wc -l report.c' 'sleep 3' 'make report' "sed -i 's/%s/%d/' report.c" 'make report' './report'; do
    sleep 1
    reel-ctl run release "$line" >/dev/null 2>&1 || reel-ctl mark release broken
done
reel-ctl send release exit
reel-ctl wait release --exit >/dev/null 2>&1
reel-export -q release --title release -o release.html
chromium-headless-shell --no-sandbox --user-data-dir=profile --hide-scrollbars --window-size=1340,920 \
    --timeout=3000 --screenshot="$out/page.png" release.html 2>/dev/null

#!/bin/sh
# page.sh FOLDER: pictures the page of a short session in Chromium, with the tools on PATH.
set -eu
out=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export TTYREEL_HOME="$work/.store" HISTFILE=/dev/null
cd "$work"

cat >report.c <<'SOURCE'
#include <stdio.h>

int main(void)
{
    int total = 0;
    for (int day = 1; day <= 7; day++)
        total += day * day;
    printf("%s items\n", total);
}
SOURCE
printf 'CFLAGS = -Wall -Werror -fdiagnostics-color\nreport:\n' >Makefile

PS1='\[\e[1;35m\]❯\[\e[m\] ' reel-record -q -d --name release --size 84x22 -- bash --norc >/dev/null
for line in 'ls' 'wc -l report.c' 'sleep 3' 'make report' "sed -i 's/%s/%d/' report.c" 'make report' './report'; do
    sleep 1
    reel-ctl run release "$line" >/dev/null 2>&1 || reel-ctl mark release broken
done
reel-ctl send release exit
reel-ctl wait release --exit >/dev/null 2>&1
reel-export -q release --title release -o release.html
chromium --headless --no-sandbox --user-data-dir=profile --hide-scrollbars --window-size=1340,800 \
    --timeout=3000 --screenshot="$out/page.png" release.html 2>/dev/null

#!/bin/sh
# gallery.sh FOLDER: makes the pictures of the gallery, with the tools on PATH.
set -eu
out=$(cd "$1" && pwd)
here=$(cd "$(dirname "$0")" && pwd)
real=$here/../../tests/data/screens/real
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export TTYREEL_HOME="$work/store"

reel-record --headless --name specimen --size 50x10 -- "$here/specimen.sh"
reel-snap specimen --title specimen --scale 2 -o "$out/specimen.png"
for theme in light dracula solarized-light; do
    reel-snap specimen --title "$theme" --theme "$theme" --font-size 12 -o "$out/theme-$theme.png"
done
reel-record --headless --images --name modern --size 58x15 -- "$here/modern.sh"
reel-snap modern --full --title 'icons, scripts and images' --ligatures --shadow \
    --background '#4f46e5,#0f172a' -o "$out/modern.png"
reel-snap -q "$real/gcc-errors.cast" --trim --highlight 'error.*' --window --font-size 13 -o "$out/highlight.png"
reel-snap "$real/mc-panels.cast" --at 50% --title mc --font-size 14 -o "$out/tui.png"
reel-snap "$real/dialog-wizard.cast" --sheet 4 --font-size 9 -o "$out/sheet.png"

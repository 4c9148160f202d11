#!/bin/sh
# Prints one of everything that a picture can show.
style() {
    printf '\033[%sm%s\033[m ' "$1" "$2"
}

style 1 bold; style 3 italic; style '1;3' both; style 2 faint; style 7 reverse
style 9 strike; style 53 overline; echo
style 4 single; style 4:2 double; style '4:3;58:5:1' curly; style '4:4;58:5:4' dotted
style '4:5;58:5:2' dashed; printf '\n\n'
for color in 0 1 2 3 4 5 6 7; do printf '\033[4%dm   \033[10%dm   ' $color $color; done
printf '\033[m\n'
step=0
while [ $step -lt 48 ]; do
    printf '\033[48;2;%d;%d;200m ' $((40 + 4 * step)) $((200 - 3 * step))
    step=$((step + 1))
done
printf '\033[m\n\n'
echo '╭─┬─╮ ┏━┳━┓ ╔═╦═╗ ▁▂▃▄▅▆▇█ ░▒▓█ ⣀⣤⣶⣿ ⏺ ⏵ ⎿ ✓ ✗'
printf '├─┼─┤ ┣━╋━┫ ╠═╬═╣ \033[30;44m ~/src \033[34;42m\356\202\260\033[30m \356\202\240 main \033[0;32m\356\202\260\033[m ❯\n'
echo '╰─┴─╯ ┗━┻━┛ ╚═╩═╝ Ελληνικά Кириллица 漢字 한글'
printf '🚀 ❤️ 👍🏽 🇯🇵 🎉 '

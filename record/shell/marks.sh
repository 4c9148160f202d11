# shellcheck shell=sh disable=SC2016 # the shell expands them at each prompt
# Makes a shell without hooks mark its prompts. The mark I says that a line feed enters the command.
# BusyBox and old bash, which have `help`, edit the line: they must be told what takes no room, and
# BusyBox also sends a line feed where the line wraps.
__reel_open='' __reel_close='' __reel_option=''
if command -v help >/dev/null; then __reel_open='\[' __reel_close='\]' __reel_option=';breaks'; fi
__reel_start=$(printf '\033]133;D;$?\a\033]1337;CurrentDir=$PWD\a\033]133;A\a')
__reel_input=$(printf '\033]133;I%s\a' "$__reel_option")
PS1=$__reel_open$__reel_start$__reel_close${PS1-}$__reel_open$__reel_input$__reel_close

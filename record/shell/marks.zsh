# As .zshenv: goes on to zsh's usual start-up files, then makes it mark its prompts and commands
# (OSC 133 and 7). The functions come first, so that no alias of the user's gets into them.

__reel_encode() {
    emulate -L zsh
    __reel_encoded=${${${${1//\%/%25}//;/%3B}//$'\n'/%0A}//$'\t'/%09}
    __reel_encoded=${__reel_encoded//[[:cntrl:]]/?}
}

__reel_unmark() {
    emulate -L zsh
    local start=$'%{\e]133;A\a%}' more=$'%{\e]133;A;k=s\a%}' input=$'%{\e]133;B\a%}'
    PS1=${${PS1//$start}//$input}
    PS2=${${PS2//$more}//$input}
}

# Also for a line that cannot be parsed.
__reel_read() {
    emulate -L zsh -o extendedglob
    [[ $1 == [[:space:]]#(|\#*) ]] || __reel_was_read=1
    return 0
}

__reel_command() {
    local is_shown=${options[zle]}
    emulate -L zsh
    __reel_unmark
    __reel_encode "$1"
    [[ $is_shown == on ]] || __reel_encoded=
    builtin printf '\e]133;C;cmdline_url=%s\a' "$__reel_encoded" >/dev/tty
    __reel_entered=1
    builtin sched +0 '__reel_mend && :'
    # zsh prints this before it calls any hook, and it is not the command's output.
    __reel_ending=$'%{\e]133;D;%?\a%}'
    __reel_had_mark=${+PROMPT_EOL_MARK}
    PROMPT_EOL_MARK=$__reel_ending${PROMPT_EOL_MARK-%B%S%#%s%b}
}

__reel_end() {
    local code=${1-$?} was_marked=${options[promptsp]}${options[promptcr]}
    emulate -L zsh
    if ((__reel_entered)); then
        [[ $was_marked == onon && $PROMPT_EOL_MARK == $__reel_ending* ]] ||
            builtin printf '\e]133;D;%d\a' $code >/dev/tty
        if [[ $__reel_had_mark == 0 && $PROMPT_EOL_MARK == $__reel_ending%B%S%\#%s%b ]]; then
            unset PROMPT_EOL_MARK
        else
            PROMPT_EOL_MARK=${PROMPT_EOL_MARK#$__reel_ending}
        fi
    elif ((__reel_was_read && code != 0)); then
        builtin printf '\e]133;D;%d;err=syntax\a' $code >/dev/tty
    fi
    __reel_entered=0 __reel_was_read=0
}

# Prompts are marked anew each time, as other hooks rewrite them.
__reel_prompt() {
    __reel_end ${1-$?}
    local has_percent=${options[promptpercent]}
    emulate -L zsh
    __reel_encode "$PWD"
    builtin printf '\e]7;file://%s%s\a' "$HOST" "$__reel_encoded" >/dev/tty
    __reel_unmark
    if [[ $has_percent == on ]]; then
        # A % at the very end shows nothing, and would swallow ours.
        [[ $PS1 != (|*[^%])% ]] || PS1=${PS1%\%}
        PS1=$'%{\e]133;A\a%}'$PS1$'%{\e]133;B\a%}'
        PS2=$'%{\e]133;A;k=s\a%}'$PS2$'%{\e]133;B\a%}'
    else
        builtin printf '\e]133;A\a' >/dev/tty
    fi
    precmd_functions=(__reel_end ${precmd_functions:#__reel_*} __reel_prompt)
    preexec_functions=(${preexec_functions:#__reel_*} __reel_command)
    zshaddhistory_functions=(__reel_read ${zshaddhistory_functions:#__reel_*})
}

# Scheduled, so that it runs before the next prompt whatever has been done to the hooks.
__reel_mend() {
    local code=$?
    [[ " ${precmd_functions[*]-} " == *" __reel_prompt "* ]] || __reel_prompt $code
    return $code
}

typeset -g __reel_entered=0 __reel_was_read=0 __reel_encoded __reel_ending __reel_had_mark
builtin sched +0 '__reel_mend && :'

# ---- Start-up. A shell that is running already gets only what is above.

if [[ -n ${TTYREEL_SHELL_ENV+set} ]]; then ZDOTDIR=$TTYREEL_SHELL_ENV; else unset ZDOTDIR; fi
[[ $TTYREEL_SHELL_FILES == usual ]] || unsetopt rcs
unset TTYREEL_SHELL_ENV TTYREEL_SHELL_FILES
if [[ -o rcs && -r ${ZDOTDIR:-$HOME}/.zshenv ]]; then builtin source "${ZDOTDIR:-$HOME}/.zshenv"; fi

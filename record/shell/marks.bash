# shellcheck shell=bash
# Reads bash's usual start-up files, then makes it mark its prompts and commands (OSC 133 and 7).
# The functions come first, so that no alias of the user's gets into them.

__reel_encode() {
    __reel_encoded=${1//%/%25}
    __reel_encoded=${__reel_encoded//;/%3B}
    __reel_encoded=${__reel_encoded//$'\n'/%0A}
    __reel_encoded=${__reel_encoded//$'\t'/%09}
    __reel_encoded=${__reel_encoded//[[:cntrl:]]/?}
}

# Runs in a subshell before each command, and so several times for a paste of several.
__reel_command() {
    local status=$? entry pattern='^ *([0-9]+)[ *] (.*)'
    ((__reel_entered == 1)) || builtin printf '\e]133;D;%d\a' "$status"
    builtin printf '\e]133;C;cmdline_url='
    entry=$(HISTTIMEFORMAT='' builtin history 1)
    # History may have left the line out, and what was typed without echo must not be stored.
    if [[ $entry =~ $pattern ]] && ((__reel_number >= 0)) &&
        ((BASH_REMATCH[1] == __reel_number + __reel_entered - 1)); then
        __reel_encode "${BASH_REMATCH[2]}"
        [[ $(command -p stty -a) == *[[:space:]]echo[[:space:]]* ]] &&
            builtin printf %s "$__reel_encoded"
    fi
    builtin printf '\a'
}

__reel_end() {
    local status=$?
    if ((__reel_entered > 0)); then
        builtin printf '\e]133;D;%d\a' "$status" >/dev/tty
    elif ((status == 2 && __reel_number >= 0 && ${HISTCMD-0} > __reel_number)); then
        builtin printf '\e]133;D;2;err=syntax\a' >/dev/tty
    fi
    __reel_entered=0 __reel_number=-1
    return "$status"
}

# Prompts are marked anew each time, as other hooks rewrite them.
__reel_prompt() {
    __reel_end
    local start=$'\001\e]133;A\a\002' more=$'\001\e]133;A;k=s\a\002'
    local input=$'\001\e]133;B\a\002'
    # shellcheck disable=SC2016 # bash expands it later
    local entered='${__reel_nothing[++__reel_entered]-}$({ __reel_command; } 2>/dev/null)'
    if [[ -o history ]]; then __reel_number=${HISTCMD--1}; fi
    __reel_encode "$PWD"
    builtin printf '\e]7;file://%s%s\a' "${HOSTNAME-}" "$__reel_encoded" >/dev/tty
    PS0=${PS0-} PS1=${PS1-} PS2=${PS2-}
    PS0=${PS0//"$entered"/} PS1=${PS1//"$input"/} PS2=${PS2//"$input"/}
    PS1=$start${PS1//"$start"/}$input
    PS2=$more${PS2//"$more"/}$input
    if builtin shopt -q promptvars; then PS0+=$entered; fi
    __reel_hook
}

# Puts one hook before the user's and one after them, also if they have been changed since.
__reel_hook() {
    local first='{ __reel_end && :; } 2>/dev/null' last='{ __reel_prompt; } 2>/dev/null' hook hooks=()
    if [[ -n ${bash_preexec_imported-}${__bp_imported-} ]]; then
        # bash-preexec would take a hook after its own for a command.
        for hook in "${precmd_functions[@]}"; do
            [[ $hook == __reel_* ]] || hooks+=("$hook")
        done
        precmd_functions=(__reel_end "${hooks[@]}" __reel_prompt)
    elif ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
        for hook in "${PROMPT_COMMAND[@]}"; do
            [[ $hook == "$first" || $hook == "$last" ]] || hooks+=("$hook")
        done
        PROMPT_COMMAND=("$first" "${hooks[@]}" "$last")
    elif [[ ${PROMPT_COMMAND[0]-} != *"$last"* ]]; then
        PROMPT_COMMAND[0]=$first$'\n'${PROMPT_COMMAND[0]-}$'\n'$last
    fi
}

# Only in POSIX mode does a login shell, or one with --norc, read a file of our choice.
if [[ -n ${TTYREEL_SHELL_POSIX-} ]]; then
    builtin set +o posix
    builtin shopt -u inherit_errexit 2>/dev/null
    if [[ -n ${TTYREEL_SHELL_ENV+set} ]]; then ENV=$TTYREEL_SHELL_ENV; else builtin unset ENV; fi
    if [[ -n ${TTYREEL_SHELL_HISTORY-} ]]; then builtin export -n HISTFILE; fi
fi
__reel_files=${TTYREEL_SHELL_FILES-}
builtin unset TTYREEL_SHELL_FILES TTYREEL_SHELL_POSIX TTYREEL_SHELL_ENV TTYREEL_SHELL_HISTORY

# shellcheck disable=SC1090,SC1091 # they are the user's
case $__reel_files in
login)
    [[ ! -r /etc/profile ]] || builtin source /etc/profile
    for __reel_files in ~/.bash_profile ~/.bash_login ~/.profile; do
        if [[ -r $__reel_files ]]; then
            builtin source "$__reel_files"
            break
        fi
    done
    ;;
usual) [[ ! -r ~/.bashrc ]] || builtin source ~/.bashrc ;;
*/*) [[ ! -r $__reel_files ]] || builtin source "$__reel_files" ;;
esac

__reel_entered=0 __reel_number=-1
# Before 4.4 there is no PS0, to tell when a command is entered.
if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)); then __reel_hook; fi
builtin unset __reel_files

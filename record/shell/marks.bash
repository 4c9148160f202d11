# shellcheck shell=bash
# Reads bash's usual start-up files, then makes it mark its prompts and commands (OSC 133 and 7).
#
# The shell must behave as it would without this. So the prompts carry marks only while they are
# shown, and a DEBUG trap is made to skip our commands, which all have __reel_ in their text.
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
    # Only a trap can run in the shell itself between the prompt and the command.
    ((!__reel_has_signal)) || builtin kill -URG $$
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

# After &&, it keeps a failing status from counting as an error.
__reel_pass() { :; }

# Not with `local -`, which in bash 5.0 turns the history on for the rest of PROMPT_COMMAND.
__reel_has_attribute() {
    local options=$- attributes
    builtin set +u
    attributes=${!1@a}
    [[ $options != *u* ]] || builtin set -u
    [[ $attributes == *$2* ]]
}

# `set -a` would export it.
__reel_assign() {
    local options=$-
    builtin set +a
    builtin printf -v "$1" %s "$2"
    [[ $options != *a* ]] || builtin set -a
}

__reel_mark() {
    local name=$1
    ! __reel_has_attribute "$name" r || return 0
    __reel_plain[$2]=${!name-} __reel_marked[$2]=$3${!name-}$4
    __reel_assign "$name" "${__reel_marked[$2]}"
}

# PS0 stays if it can, as a paste of several commands needs it for each.
__reel_unmark() {
    local number name
    for number in "${!__reel_marked[@]}"; do
        name=PS$number
        [[ $number != 0 || $1 == __reel_all ]] || __reel_has_attribute PS0 x || continue
        if [[ ${!name-} == "${__reel_marked[number]}" ]] && ! __reel_has_attribute "$name" r; then
            __reel_assign "$name" "${__reel_plain[number]}"
        fi
        builtin unset '__reel_marked[number]'
    done
    __reel_is_in_trap=0
    builtin export -n "${!__reel_@}"
}

__reel_end() {
    local status=$?
    if ((__reel_entered > 0)); then
        builtin printf '\e]133;D;%d\a' "$status" >/dev/tty
    elif ((status == 2 && __reel_number >= 0 && ${HISTCMD-0} > __reel_number)); then
        builtin printf '\e]133;D;2;err=syntax\a' >/dev/tty
    fi
    __reel_entered=0 __reel_number=-1
    __reel_unmark __reel_all
    return "$status"
}

# Takes what `trap -p DEBUG URG` prints, as a function cannot see the DEBUG trap itself.
__reel_check_traps() {
    # shellcheck disable=SC2016 # bash expands it later
    local guard='case $__reel_is_in_trap,${FUNCNAME[*]-}$BASH_COMMAND in 1,* | *__reel_*) ;; *) '
    local traps=$1
    __reel_has_signal=0
    builtin eval "builtin set -- ${traps//$'\n'trap -- / trap -- }"
    for (( ; $# >= 4; )); do
        if [[ $4 == DEBUG && ${3:--} != - && $3 != "$guard"* ]]; then
            builtin trap -- "$guard$3"$'\n;; esac' DEBUG
        elif [[ $4 == *URG && $3 == *__reel_unmark* ]]; then
            __reel_has_signal=1
        fi
        builtin shift 4
    done
}

# Prompts are marked anew each time, as other hooks rewrite them.
__reel_prompt() {
    __reel_end && :
    local start=$'\001\e]133;A\a\002' more=$'\001\e]133;A;k=s\a\002'
    local input=$'\001\e]133;B\a\002'
    # shellcheck disable=SC2016 # bash expands it later
    local entered='${__reel_nothing[++__reel_entered]-}$({ __reel_command; } 2>/dev/null)'
    __reel_check_traps "${1-}"
    # Before 5.1, HISTCMD is wrong inside a hook.
    if [[ -o history ]] && ((__reel_version >= 501)); then __reel_number=${HISTCMD--1}; fi
    __reel_encode "$PWD"
    builtin printf '\e]7;file://%s%s\a' "${HOSTNAME-}" "$__reel_encoded" >/dev/tty
    __reel_mark PS1 1 "$start" "$input"
    __reel_mark PS2 2 "$more" "$input"
    if ! builtin shopt -q promptvars; then
        :
    elif [[ ${PS0-} == *[\\$] ]]; then
        # Its last character would change the meaning of our first.
        __reel_mark PS0 0 "$entered" ''
    else
        __reel_mark PS0 0 '' "$entered"
    fi
    __reel_hook
}

# Puts one hook before the user's and one after them, also if they have been changed since.
__reel_hook() {
    local first='{ __reel_end && __reel_pass; } >/dev/null 2>&1' hook hooks=()
    # shellcheck disable=SC2016 # bash expands it later
    local last='{ __reel_prompt "$(builtin trap -p DEBUG URG)"; } >/dev/null 2>&1'
    if [[ -n ${bash_preexec_imported-}${__bp_imported-} ]]; then
        # bash-preexec would take a hook after its own, or our trap, for a command.
        for hook in "${precmd_functions[@]}"; do
            [[ $hook == __reel_* ]] || hooks+=("$hook")
        done
        precmd_functions=(__reel_end "${hooks[@]}" __reel_prompt)
        [[ ${preexec_functions[*]-} == *__reel_unmark* ]] || preexec_functions+=(__reel_unmark)
    elif __reel_has_attribute PROMPT_COMMAND r; then
        return
    elif ((__reel_version >= 501)); then
        # An assignment was meant for the user's first hook, and has met ours.
        if [[ -n ${__reel_first_hook-} && ${PROMPT_COMMAND[0]-} != "$first" &&
            ${PROMPT_COMMAND[1]-} == "$__reel_first_hook" ]]; then
            PROMPT_COMMAND[0]=${PROMPT_COMMAND[0]//"$first"/"$__reel_first_hook"}
            builtin unset 'PROMPT_COMMAND[1]'
        fi
        for hook in "${PROMPT_COMMAND[@]}"; do
            [[ $hook == "$first" || $hook == "$last" ]] || hooks+=("$hook")
        done
        __reel_first_hook=${hooks[0]-}
        PROMPT_COMMAND=("$first" "${hooks[@]}" "$last")
    elif [[ ${PROMPT_COMMAND[0]-} != *"$last"* ]]; then
        PROMPT_COMMAND[0]=$first$'\n'${PROMPT_COMMAND[0]-}$'\n'$last
    fi
}

# Before 4.4 there is no PS0, to tell when a command is entered. `set -v` would print our hooks.
__reel_start() {
    ((__reel_version >= 404)) || return 0
    if [[ -o verbose ]] || __reel_has_attribute PS0 r || __reel_has_attribute PS1 r; then return; fi
    __reel_check_traps "$1"
    # shellcheck disable=SC2016 # bash expands it later
    builtin trap '{ __reel_unmark "$_"; } >/dev/null 2>&$((__reel_is_in_trap = 1))' URG
    __reel_hook
}

__reel_reset() {
    __reel_version=$((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1]))
    __reel_entered=0 __reel_number=-1 __reel_is_in_trap=0 __reel_plain=() __reel_marked=()
}

# ---- Start-up. A shell that is running already gets only what is above.

__reel_prepare() {
    __reel_reset
    # Only in POSIX mode does a login shell, or one with --norc, read a file of our choice.
    if [[ -n ${TTYREEL_SHELL_POSIX-} ]]; then
        builtin set +o posix
        builtin shopt -u inherit_errexit 2>/dev/null
        if [[ -n ${TTYREEL_SHELL_ENV+set} ]]; then ENV=$TTYREEL_SHELL_ENV; else builtin unset ENV; fi
        if [[ -n ${TTYREEL_SHELL_HISTORY-} ]]; then builtin export -n HISTFILE; fi
    fi
    __reel_profile=/dev/null __reel_file=/dev/null
    case ${TTYREEL_SHELL_FILES-} in
    login)
        [[ ! -r /etc/profile ]] || __reel_profile=/etc/profile
        for __reel_file in ~/.bash_profile ~/.bash_login ~/.profile; do
            [[ ! -r $__reel_file ]] || break
        done
        ;;
    usual) __reel_file=~/.bashrc ;;
    */*) __reel_file=$TTYREEL_SHELL_FILES ;;
    esac
    [[ -r $__reel_file ]] || __reel_file=/dev/null
    builtin unset TTYREEL_SHELL_FILES TTYREEL_SHELL_POSIX TTYREEL_SHELL_ENV TTYREEL_SHELL_HISTORY
}

# The end of a trap takes back what these options do, though they still read as they were set.
__reel_restore_options() {
    if [[ ! -o history ]]; then builtin set +o history; fi
    if [[ -o verbose ]]; then builtin set -v; fi
}

# The user's files are read inside a DEBUG trap, as one that they set cannot fire until that is over
# and it has been made to skip our commands. In a function, their variables would be local.
{ __reel_prepare && __reel_system_trap=$(builtin trap -p DEBUG); } >/dev/null
# shellcheck disable=SC2016 # bash expands it later
builtin trap '{
    builtin trap - DEBUG
    builtin eval "$__reel_system_trap"
    builtin source "$__reel_profile"
    builtin source "$__reel_file"
    { __reel_start "$(builtin trap -p DEBUG)"; } 2>/dev/null
}' DEBUG
{ __reel_restore_options; } 2>/dev/null

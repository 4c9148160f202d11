# shellcheck shell=sh disable=SC2034,SC3044,SC2086,SC1007 # each part is for the shell that it tests for
# Tells which shell this is, and makes bash leave this line, and any that begins with a space, out
# of its history. It is typed as one line in single quotes, so it has none, and lines end in ;.
__reel_status=$? __reel_kind=sh;
case ${ZSH_VERSION+zsh}${BASH_VERSION-} in
zsh*) __reel_kind=zsh; setopt histignorespace ;;
?*)
    HISTCONTROL=${HISTCONTROL:+$HISTCONTROL:}ignorespace;
    __reel_entry=$(HISTTIMEFORMAT= history 1);
    case $__reel_entry in *__reel_entry*) history -d ${__reel_entry%%eval*} ;; esac;
    case $BASH_VERSION in [1-3].* | 4.[0-3].*) ;; *) __reel_kind=bash ;; esac ;;
esac;
printf "reel-shell:%s:" "$__reel_kind"

# Runs after fish's own start-up files, and makes it mark its prompts and commands (OSC 133 and 7).

function __reel_hook
    function __reel_command --on-event fish_preexec
        printf '\e]133;C;cmdline_url=%s\a' (string escape --style=url -- $argv[1])
    end

    function __reel_end --on-event fish_postexec
        printf '\e]133;D;%d\a' $status
    end

    # The prompt is wrapped anew whenever something has replaced it.
    function __reel_prompt --on-event fish_prompt
        printf '\e]7;file://%s%s\a\e]133;A\a' $hostname (string escape --style=url -- $PWD)
        if not functions -q fish_prompt; or functions fish_prompt | string match -q '*__reel_user_prompt*'
            return
        end
        functions -e __reel_user_prompt
        functions -c fish_prompt __reel_user_prompt
        function fish_prompt
            set -l lines (__reel_user_prompt)
            set -q lines[1]; or set lines ''
            set lines[-1] $lines[-1](printf '\e]133;B\a')
            printf '%s\n' $lines
        end
    end
end

# From 4.0 on, fish marks by itself unless that is turned off.
status test-feature mark-prompt
if test $status = 1; or string match -qr '^[0-3]\.' $version
    __reel_hook
end
functions -e __reel_hook

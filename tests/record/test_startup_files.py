"""The same session with and without marks, under start-up files as people have them."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from real_shells import commands, home, start  # noqa: F401 (home is a fixture)
from sessions import reply
from tools import ctl, refusal

VTE = next(Path("/etc/profile.d").glob("vte*.sh"), "")
# No package has bash-preexec. Unless $BASH_PREEXEC names it, this stands in for its two lists of hooks.
PREEXEC = f"source {os.environ['BASH_PREEXEC']}" if "BASH_PREEXEC" in os.environ else """bash_preexec_imported=defined
precmd_functions=(precmd) preexec_functions=(preexec)
give() { return "$1"; }
call_precmd() { local status=$? f; for f in "${precmd_functions[@]}"; do give $status; "$f"; done; at_prompt=1; }
call_preexec() {
    local f; [[ $at_prompt && $BASH_COMMAND != call_precmd ]] || return 0
    at_prompt=; for f in "${preexec_functions[@]}"; do "$f" "$BASH_COMMAND"; done
}
PROMPT_COMMAND=call_precmd; trap 'call_preexec "$_"' DEBUG"""
TITLE = r"""trap 'printf "\e]2;%s\a" "$BASH_COMMAND"' DEBUG"""
TIMER = """stop() { PS1="$((count - timer)) $ "; unset timer; }; PROMPT_COMMAND=stop; count=0
trap 'timer=${timer-$count}; ((++count))' DEBUG"""

# The shell, its start-up file, and a program or file that this needs.
FILES = {
    "vte.sh": ("bash", f"VTE_VERSION=7000; . {VTE}", VTE),
    "PS0 that ends in ST": ("bash", r"PS0=$'\e]777;preexec\e\\'", "bash"),
    "prompts that end in a backslash": ("bash", r"PS0='\e]777;preexec\e\\'; PS1='$ \[\e]777;x\e\\\]'", "bash"),
    "title from DEBUG": ("bash", TITLE, "bash"),
    "timer on DEBUG": ("bash", TIMER, "bash"),
    "DEBUG in functions too": ("bash", f"set -T; {TITLE}", "bash"),
    "ERR trap": ("bash", "trap 'echo failed: $?' ERR", "bash"),
    "status and pipe status": ("bash", """PROMPT_COMMAND='PS1="$? ${PIPESTATUS[*]} $ "'""", "bash"),
    "exported prompts": ("bash", "export PS0= PS1 PS2", "bash"),
    "set -a": ("bash", "set -a", "bash"),
    "options": ("bash", "set +o history +H; set -o vi; shopt -s extglob globstar; alias true=:", "bash"),
    "set -u": ("bash", "set -u", "bash"),
    "shared history": ("bash", "PROMPT_COMMAND='history -a'; HISTCONTROL=ignoreboth", "bash"),
    "read-only PS2": ("bash", "readonly PS2", "bash"),
    "bash-preexec": ("bash", f"""{PREEXEC}
preexec() {{ printf '\\e]2;%s\\a' "$1"; }}
precmd() {{ PS1="$? $ "; }}; export PS1""", "bash"),
    **{f"venv in {shell}": (shell, "source venv/bin/activate" + ".fish" * (shell == "fish"), shell)
       for shell in ("bash", "zsh", "fish")},
    **{f"direnv in {shell}": (shell, f'eval "$(direnv hook {shell})"', "direnv") for shell in ("bash", "zsh")},
    **{f"starship in {shell}": (shell, f'eval "$(starship init {shell})"', "starship") for shell in ("bash", "zsh")},
}
WITHOUT_MARKS = {"read-only hook": "PROMPT_COMMAND=:; readonly PROMPT_COMMAND", "set -v": "set -v",
                 "read-only PS1": "readonly PS1"}
LINES = ["true | false", "", "echo last; echo $_", "env >env; sh -c 'exit 3'"]


def session(shell, rc, *flags, lines=LINES):
    """The screen and the title after each line, and what children inherited."""
    start(shell, rc=rc, flags=[*flags, "--size", "60x40"])
    ctl("wait", "s", "--prompt", "--stable", "200ms", "--all")
    seen = []
    for line in lines:
        ctl("send", "s", line, "--settle", "--timeout", 60)
        screen = reply("wait", "s", "--prompt", "--stable", "100ms", "--all")
        seen.append((screen["lines"], screen["title"]))
    ctl("kill", "s")
    for file in Path().glob("env*"):
        inherited = {f"{name}={value}" for name, value in os.environ.items()}
        steady = re.sub(r"(STARSHIP_SESSION_KEY|DIRENV_WATCHES)=.*", "", file.read_text())
        seen.append(set(steady.splitlines()) - inherited)
        file.unlink()
    return seen


def prepare(name):
    Path(".bash_history").symlink_to(os.devnull)
    if "venv" in name:
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", "venv"], check=True)
    Path(".config/starship.toml").write_text('format = "$status$character"\n[status]\ndisabled = false\n')
    Path(".envrc").write_text("export FROM_DIRENV=1\n")
    if "direnv" in name:
        subprocess.run(["direnv", "allow"], check=True)


@pytest.mark.parametrize("name", FILES)
def test_marks_change_nothing(name):
    shell, rc, needed = FILES[name]
    if not (needed and (shutil.which(needed) or os.path.exists(needed))):
        pytest.skip(f"`make setup-dev` installs what {name} needs")
    prepare(name)
    lines = [line for line in LINES if not (shell == "fish" and "$_" in line)]
    # bash-preexec does not tell of a command in parentheses.
    lines += ["(env >env2)"] * (shell != "fish" and name != "bash-preexec")
    lines += ["history | wc -l; shopt | cksum; set -o | cksum; echo !(x*) | wc -l"] * (name == "options")
    plain = session(shell, rc, "--no-shell-marks", lines=lines)
    for with_marks, without in zip(session(shell, rc, lines=lines), plain, strict=True):
        assert with_marks == without
    assert commands("command", "exitCode") == [
        (line, 1 if "false" in line else 3 if "exit 3" in line else 0) for line in lines if line]


@pytest.mark.parametrize("name", WITHOUT_MARKS)
def test_where_marks_cannot_be_had_it_is_clean_and_run_says_why(name):
    assert session("bash", WITHOUT_MARKS[name]) == session("bash", WITHOUT_MARKS[name], "--no-shell-marks")
    start("bash", rc=WITHOUT_MARKS[name])
    assert "read-only, set -v" in refusal("ctl", "run", "s", "true", status=125)


def test_a_debug_trap_sees_none_of_our_commands():
    session("bash", """trap 'echo "$BASH_COMMAND" >>seen' DEBUG""", lines=["echo one", "", "echo two"])
    assert Path("seen").read_text().splitlines() == ["echo one", "echo two"]


def test_a_nested_shell_inherits_no_marks():
    session("bash", "export PS1", lines=["sh", "echo inside", "exit 3"])
    assert commands("command", "exitCode") == [("sh", 3), ("echo inside", None), ("exit 3", None)]


def test_an_assignment_replaces_the_users_hook():
    lines = ["PROMPT_COMMAND='echo new'", 'PROMPT_COMMAND="$PROMPT_COMMAND; echo more"', "clear"]
    assert session("bash", "PROMPT_COMMAND='echo old'", lines=lines)[-1][0][:3] == ["new", "more", "$"]

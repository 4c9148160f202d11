"""Every fenced example of the README and docs/, run as it is written. A new one fails until it has a check here."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from sessions import ask, connect, session
from tools import CLIENTS, DEADLINE, ROOT, TOKEN, cast, ctl, gif_frames, json_lines, replay, run, screen

EXAMPLES = [(page.stem, text) for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
            for text in re.findall(r"^````?\w*\n(.*?)^```", page.read_text(), re.M | re.S)]
CHECKS = {}
OPS_SESSION = "".join(f"echo step {n}\n" for n in range(1, 18)) + "sh -c 'echo error: denied; exit 3'\nexit 0\n"
NPM_ANSWERS = {"rules": [{"match": "package name:", "action": "send", "text": "answered"},
                         {"match": r"(: |\) )$", "action": "enter"}]}


def checks(page, beginning):
    return lambda check: CHECKS.setdefault((page, beginning), check)


def example(page, beginning):
    (text,) = [text for name, text in EXAMPLES if name == page and text.startswith(beginning)]
    return text


@pytest.mark.parametrize("page, text", EXAMPLES, ids=[f"{page}-{text.split()[0]}" for page, text in EXAMPLES])
def test_example(page, text, request, monkeypatch):
    for name, value in {"HOME": os.getcwd(), "SHELL": shutil.which("bash"), "HISTFILE": ""}.items():
        monkeypatch.setenv(name, value)
    (check,) = [check for (name, beginning), check in CHECKS.items() if name == page and text.startswith(beginning)]
    if check is stored_credentials:
        request.getfixturevalue("keyring")
    check(text)


def test_every_check_has_its_example():
    assert len([example(*key) for key in CHECKS]) == len(EXAMPLES)


def commands(text):
    return re.findall(r"^[^#\n].*?(?:<<'END'\n[\s\S]*?^END|(?:\\\n.*?)*(?<!\\))$", text, re.M)


def serve_and_stop(command):
    with subprocess.Popen(["bash", "-c", f"exec {command}"], stdout=subprocess.PIPE, text=True) as server:
        address = server.stdout.readline()
        server.terminate()
    assert server.returncode == 0
    return address


def shell(text, typing=(), failing=()):
    """What each command prints. `typing` pairs a part of a command with its input; those `failing` exit with 1."""
    printed = []
    for command in commands(text):
        if command.startswith("reel-web"):
            printed.append(serve_and_stop(command))
            continue
        keys = "".join(keys for part, keys in typing if part in command)
        done = subprocess.run(["bash", "-o", "pipefail", "-c", command], input=keys, capture_output=True, text=True,
                              timeout=DEADLINE, start_new_session=True)
        assert done.returncode == any(part in command for part in failing), command + done.stdout + done.stderr
        printed.append(done.stdout)
    return printed


def record(name, script):
    run("record", "--name", name, "--", "sh", "-c", script)


def executable(name, text):
    Path(name).write_text(f"#!/bin/sh\n{text}\n")
    Path(name).chmod(0o755)


def is_picture(path):
    with Image.open(path) as picture:
        return picture.convert("RGB").getcolors(2) is None


@checks("README", "make setup")
@checks("performance", "make bench")
def make_targets(text):
    """These install packages, or take an hour, so make only says what it would do."""
    for command in commands(text):
        planned = shell(command.replace("make", f"env -u MAKEFLAGS make -n -C {ROOT}", 1))[0]
        assert re.search(r"demo\.sh|-m pytest|bench\.py .*--runs 7", planned)


@checks("README", "# 1. Find out")
def three_jobs(text):
    Path("Makefile").write_text("test:\n\tcat missing\n")
    shutil.copy(ROOT / "tests/data/formats/synth-github.log", "job-log.txt")
    commit_something()
    Path("README.md").write_text("![`ls`](ls.png)")
    why, why_of_log, _, info, hits, *_ = shell(text, typing=[("--name ops", OPS_SESSION)])
    assert "A guess, in `make test`, status 2" in why and "error: boom" in why_of_log
    assert "exit 3" in info and "error: denied" in hits
    assert all(map(is_picture, ["log.png", "ls.png"]))
    assert is_picture("why.png") and list(gif_frames("ops.gif")) and "denied" in Path("ops.html").read_text()


@checks("README", "reel-demo")
def nobody_at_the_keyboard(text):
    Path("demo.reel").write_text(example("demos", "# demo.reel"))
    Path("answers.json").write_text(json.dumps(NPM_ANSWERS))
    printed = shell(text)
    assert is_picture("picking.png") and "\n42\n" in printed[3] and printed[-1].startswith("http://127.0.0.1:")
    assert json.loads(Path("package.json").read_text())["name"] == "answered"


@checks("adapters", "reel-record")
def python_adapter(text):
    printed = shell(text)
    assert "\n42\n" in printed[2] and all("ready" in printed[line] for line in (3, 5, 6))


@checks("adapters", "return {")
def adapter_of_ones_own(text):
    Path("sqlite.lua").write_text(text)
    run("record", "-d", "--name", "s", "--adapter", "sqlite.lua", "--", "sqlite3")
    ctl("wait", "s", "--state", "ready")
    assert "\n42\n" in ctl("do", "s", "query", "select 6 * 7;", "--settle")


@checks("architecture", "command <-PTY->")
def diagram(text):
    for part in ("record", "source", "query", "index", "scene", "snap", "export"):
        assert part in text and (any(ROOT.glob(f"*/{part}/")) or (ROOT / part).is_dir())


@checks("browser", "reel-export")
def pages(text):
    record("ops", "echo shown")
    shell(text)
    assert all("shown" in Path(name).read_text() for name in ("ops.html", "embed.html", "shot.html"))


def failed_build():
    """With the output that causes.md shows."""
    lines = example("causes", "src/ledger.c").splitlines()[:-1]
    Path("out").write_text("\n".join([*lines, *(f"src/ledger.c:{n}:1: error: case {n}x" for n in (300, 301)), ""]))
    record("build", "true")
    run("record", "--name", "build", "--", "sh", "-c", "cat out; exit 2", status=2)
    return lines


@checks("causes", "reel-replay")
def why(text):
    failed_build()
    run("record", "--name", "nightly", "--", "cat", "missing", status=1)
    shutil.copy(ROOT / "tests/data/formats/synth-github.log", "job-log.txt")
    Path("green.txt").write_text("built\n")
    one, of_log, of_many, markdown, _ = shell(text)
    assert "undeclared" in one and "Not in the good run" in of_log and "1 of 1 run failed" in of_many
    assert markdown.startswith("```") and is_picture("why.png")


@checks("causes", "src/ledger.c")
def a_cause(text):
    lines = failed_build()
    answer = replay("build", "--why").splitlines()
    assert answer[:3] == lines
    assert answer[-1].endswith("Not in the last good run (build~1). 2 more errors follow from it.")


@checks("commands", "reel-record")
def post_mortem(text):
    record("nightly", "echo connected")
    record("nightly", "echo ECONNREFUSED")
    record("deploy", "echo error: late")
    shutil.copy(ROOT / "tests/data/formats/synth-github.log", "job-log.txt")
    printed = shell(text, typing=[("reel-record", OPS_SESSION)], failing=["--diff"])
    assert printed[3] == "step 17\n" and is_picture("why.png")
    assert "ECONNREFUSED" in printed[5] and "connected" in printed[6] and "late" in printed[7]


@checks("demos", "# demo.reel")
def demo(text):
    Path("demo.reel").write_text(text)
    run("demo", "demo.reel", "-o", "a.txt")
    assert Path("a.txt").read_text() == "$ ls p* | fzf\nplums\n$\n" and is_picture("picking.png")


@checks("clips", "reel-record")
def tidying(text):
    shell(text, typing=[("--name bug", "sl\nls\necho $HOME\necho two\nexit\n")])
    assert is_picture("bug.gif") and Path("bug.mp4").exists()
    assert re.findall("^type (.*)", Path("bug.reel").read_text(), re.M) == ["ls", "'echo $HOME'", "'echo two'"]


@checks("clips", "reel-export")
def editing(text):
    record("take1", "echo one")
    record("take2", "reel-ctl mark take2 build; echo two; sleep 0.5; reel-ctl mark take2 done")
    shell(text)
    assert len(list(gif_frames("demo.gif"))) > 1 and Path("demo.mp4").read_bytes()[4:8] == b"ftyp"


@checks("driving", "reel-record -d")
def commands_in_a_shell(text):
    Path("src").mkdir()
    Path("src/Makefile").write_text("all:\n\t@echo built\n")
    assert "built\n" in shell(text)[1]


@checks("driving", "reel-ctl keys")
def any_other_program(text):
    run("record", "-d", "--name", "menu", "--", "sh", "-c", "echo chose $(seq 3 | fzf --reverse); read a")
    ctl("wait", "menu", "--for", "3/3")
    run("record", "-d", "--name", "db", "--", "sh", "-c", 'while read line; do echo "${line%;}"; done')
    printed = shell(text)
    assert "VACUUM;\nVACUUM\n" in printed[2]
    ctl("wait", "menu", "--for", "chose 2")


@checks("driving", "reel-record -o -")
def screenshot_in_ci(text):
    shell(text)
    assert is_picture("htop.png")


@checks("driving", "# check.reel")
def script(text):
    Path("example").mkdir()
    Path("example/Makefile").write_text("test:\n\t@echo 3 passed\n")
    Path("check.reel").write_text(text)
    shell(re.search(r"`(reel-record .*check\.reel.*?)`", (ROOT / "docs/driving.md").read_text())[1])
    assert "3 passed" in replay("bash") and "cd example" not in replay("bash", "--transcript")


@checks("formats", '{"cols"')
def screen_as_json(text):
    assert screen(cast((1.25, "ok  \x1b[1;31mfailed\x1b[m\r\n$ "), size=(20, 2))) == json.loads(text)


@checks("json-rpc", "reel-ctl serve")
def json_rpc(text):
    assert json_lines(shell(text)[0])[2]["result"]["met"]


@checks("json-rpc", '{"mcpServers"')
def mcp_configuration(text):
    server = json.loads(text)["mcpServers"]["ttyreel"]
    answer = subprocess.check_output([server["command"], *server["args"]], timeout=DEADLINE,
                                     input=b'{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n')
    assert "start" in [tool["name"] for tool in json.loads(answer)["result"]["tools"]]


@checks("pictures", "reel-snap")
def framed_pictures(text):
    record("build", "seq 40; echo error: no")
    shell(text)
    assert is_picture("build.png") and "The build fails" in Path("why.svg").read_text()


@checks("protocol", '{"op"')
def protocol(text):
    session("while read line; do echo $(($line)); done")
    client, lines = connect(), json_lines(text.replace(",...}", "}"))
    for request, shown in zip(lines[::2], lines[1::2]):
        answer = ask(client, request)
        assert answer | shown | {"waitedMs": 0} == answer | {"waitedMs": 0}


@checks("redaction", "reel-replay")
def redaction(text):
    record("run", f"echo {TOKEN} pin: 1234 TOKEN=demo")
    assert "github" in shell(text)[0] and is_picture("run.gif")


@checks("unattended", "reel-record")
def autopilot(text):
    Path("answers.json").write_text(json.dumps({"rules": NPM_ANSWERS["rules"][:1]}))
    executable("ask-a-model", "cat >/dev/null; echo ENTER")
    report = shell(text)[1]
    assert "answered: answered" in report and "decider answered" in report and Path("package.json").exists()


@checks("unattended", '{"rules"')
def configuration(text):
    Path("config/ttyreel").mkdir(parents=True)
    Path("config/ttyreel/config.json").write_text(text)
    run("record", "--name", "s", "--auto", "--", "sh", "-c", "printf 'Project name: '; read a; echo got $a")
    assert "got demo" in replay("s")


@checks("unattended", "reel-ctl cred")
def stored_credentials(text):
    run("record", "-d", "--name", "deploy", "--", "sh", "-c", "stty -echo; printf 'Password: '; read a; echo $a >got")
    shell(text, typing=[("cred set", "zebra\n")])
    ctl("wait", "deploy", "--exit")
    assert Path("got").read_text() == "zebra\n"


def drive_textual(text):
    if not (CLIENTS / "installed").exists():
        pytest.skip("`make setup-dev` installs the clients")
    application = (ROOT / "tests/support/clients/textual_app.py").read_text()
    asking_at_once = application.replace("on_button_pressed(self):", "on_mount(self):")
    Path("app.py").write_text(asking_at_once)
    return shell(re.sub(r"\bpython\b", str(CLIENTS / "bin/python"), text))


@checks("widgets", "reel-record")
def widgets(text):
    drive_textual(text)
    ctl("wait", "app", "--exit")
    assert "chose Approve" in replay("app", "--transcript") and is_picture("dialog.png")


@checks("widgets", "dialog")
def widget_tree(text):
    assert drive_textual(example("widgets", "reel-record"))[4] == text


def commit_something():
    subprocess.run("git init -q . && git -c user.name=a -c user.email=a@b commit -q --allow-empty -m first",
                   shell=True, check=True)


@checks("stills", "reel-snap")
def screenshots(text):
    commit_something()
    shell(text)
    assert Path("log.txt").read_text().endswith("first\n") and Image.open("piped.png").height > 100


@checks("stills", "![")
@checks("stills", "{")
@checks("stills", "<iframe")
@checks("stills", "reel-demo")
def site_of_mkdocs(_):
    Path("docs").mkdir()
    Path("docs/index.md").write_text(example("stills", "![") + example("stills", "<iframe"))
    Path(".ttyreel.json").write_text(example("stills", "{"))
    Path("tour.reel").write_text("set player-only\nrun ls\noutput docs/img/tour.html")
    Path("ship").write_text("#!/bin/sh\necho Done")
    Path("ship").chmod(0o755)
    shell(example("stills", "reel-demo").replace("reel-demo", "PATH=$PATH:$PWD reel-demo"))
    assert sorted(os.listdir("docs/img")) == ["deploy.gif", "help.svg", "tour.html"]
    assert "prefers-color-scheme" in Path("docs/img/help.svg").read_text()

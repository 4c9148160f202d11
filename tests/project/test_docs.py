"""Every fenced example of the README and docs/, run as it is written. A new one fails until it has a check here."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from guides import follow_guide
from PIL import Image
from sessions import ask, connect, session
from tools import CLIENTS, DEADLINE, ROOT, TOKEN, cast, ctl, gif_frames, json_lines, replay, run, screen

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [(page.stem, text) for page in PAGES
            for text in re.findall(r"^````?\w*\n(.*?)^```", page.read_text(), re.M | re.S) if not text.startswith("$ ")]
CHECKS = {}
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


@pytest.mark.parametrize("page", [page for page in PAGES if "```console" in page.read_text()],
                         ids=lambda page: page.stem)
def test_a_guide_can_be_followed(page):
    follow_guide(page, ROOT / "docs/examples")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    prose = re.sub(r"^(`{3,}).*?^\1$", "", page.read_text(), flags=re.M | re.S)
    for path, anchor in re.findall(r"\]\((?!https:)([^)# ]*)#?([^) ]*)", prose):
        target = page.parent / path if path else page
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else [""]
        assert target.exists() and anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-")
                                              for text in headings], (path, anchor)


def commands(text):
    return re.findall(r"^[^#\n].*?(?:<<'END'\n[\s\S]*?^END|(?:\\\n.*?)*(?<!\\))$", text, re.M)


def serve_and_stop(command):
    with subprocess.Popen(["bash", "-c", f"exec {command}"], stdout=subprocess.PIPE, text=True) as server:
        address = server.stdout.readline()
        server.terminate()
    assert server.returncode == 0
    return address


def shell(text, typing=()):
    """What each command prints. `typing` pairs a part of a command with its input."""
    printed = []
    for command in commands(text):
        if command.startswith("reel-web"):
            printed.append(serve_and_stop(command))
            continue
        keys = "".join(keys for part, keys in typing if part in command)
        done = subprocess.run(["bash", "-o", "pipefail", "-c", command], input=keys, capture_output=True, text=True,
                              timeout=DEADLINE, start_new_session=True)
        assert done.returncode == 0, command + done.stdout + done.stderr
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
    text = re.sub(r"(sudo )?\bmake\b", f"env -u MAKEFLAGS make -n -C {ROOT}", text)
    planned = shell(text.replace("cd ", f"cd {ROOT}/"))
    assert re.search(r"install -m 755|bench\.py .*--runs 7", planned[0])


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


@checks("demos", "# demo.reel")
def demo(text):
    Path("demo.reel").write_text(text)
    run("demo", "demo.reel", "-o", "a.txt")
    assert Path("a.txt").read_text() == "$ ls p* | fzf\nplums\n$\n" and is_picture("picking.png")


@checks("editing", "reel-export")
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


@checks("markdown", "![")
@checks("markdown", "{")
@checks("markdown", "<iframe")
@checks("markdown", "reel-demo")
def site_of_mkdocs(_):
    Path("docs").mkdir()
    Path("docs/index.md").write_text(example("markdown", "![") + example("markdown", "<iframe"))
    Path(".ttyreel.json").write_text(example("markdown", "{"))
    Path("tour.reel").write_text("set player-only\nrun ls\noutput docs/img/tour.html")
    Path("ship").write_text("#!/bin/sh\necho Done")
    Path("ship").chmod(0o755)
    shell(example("markdown", "reel-demo").replace("reel-demo", "PATH=$PATH:$PWD reel-demo"))
    assert sorted(os.listdir("docs/img")) == ["deploy.gif", "help.svg", "tour.html"]
    assert "prefers-color-scheme" in Path("docs/img/help.svg").read_text()

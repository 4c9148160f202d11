"""Widget trees and log records, from termwright's published client and from one that misbehaves."""

import json
import sys
from pathlib import Path

import pytest
from PIL import Image
from sessions import logged, reply, session, stored, tool_text
from tools import CELL_H, CELL_W, CLIENTS, ROOT, TOKEN, ctl, needs_clients, refusal, replay, replay_json, run

APPS = ROOT / "tests/support/clients"


def start(*command):
    run("record", "-d", "--name", "s", "--size", "80x24", "--semantic", "--", *command)


@pytest.fixture
def app():
    start(sys.executable, APPS / "puppet_app.py")
    done = []

    def obey(orders):
        Path("orders").write_text(orders)
        ctl("send", "s", "orders")
        ctl("wait", "s", "--for", f"done {len(done)}$", "--fail-on", "Traceback")
        done.append(orders)
    obey("connect(); print('\x1b[?1000;1006h')")
    return obey


def tree(*options):
    return ctl("read", "s", "--format", "tree", *options)


@needs_clients
def test_an_unmodified_textual_application():
    python = CLIENTS / "bin/python"
    start(python, "-m", "termwright_probe", "--", python, APPS / "textual_app.py")
    assert 'textbox "Target"' in ctl("wait", "s", "--widget", "button:Deploy", "--format", "tree")
    for widget, cause in [("#hidden", "is hidden"), ("#covered", "is covered"), ("button", "is ambiguous"),
                          ("button:Approve", "there is no widget")]:
        assert cause in refusal("ctl", "click", "s", "--widget", widget)
    assert not logged("mouse")
    ctl("mark", "s", "before")
    tool_text("mouse", name="s", action="click", widget="button:Deploy")
    ctl("wait", "s", "--widget", "button:Approve")
    ctl("mark", "s", "asked")
    live = tree()
    ctl("click", "s", "--widget", "button:Approve")
    assert "chose Approve" in ctl("wait", "s", "--exit")
    assert replay("s", "--at", "marker:asked", "--format", "tree") == live
    assert "Approve" not in replay("s", "--at", "marker:before", "--format", "tree")
    run("snap", "s", "--at", "marker:asked", "--widget", "dialog", "--padding", 0, "-o", "dialog.png")
    assert Image.open("dialog.png").size == (40 * CELL_W, 9 * CELL_H)
    assert "private value" not in stored("jsonl") and not logged("semanticError")


@needs_clients
def test_the_applications_log():
    run("record", "--headless", "--name", "s", "--semantic", "--", CLIENTS / "bin/python", APPS / "logging_app.py")
    record, = logged("log")
    assert (record["level"], record["logger"], record["attrs"]["attempt"]) == ("error", "db", 3)
    assert "error: no route to the database" in replay("s", "--info") and "no route" in replay("s", "--events")


def test_a_script_can_log_and_errors_stay_in_the_report():
    session("cat")
    ctl("log", "s", f"denied for {TOKEN}", "--level", "error")
    for i in range(30):
        ctl("log", "s", f"step {i}")
    info, = replay_json("s", "--info", "--redact-secrets")
    assert info["logCount"] == 31 and len(info["logs"]) == 20
    assert [(log["level"], log["message"]) for log in info["logs"][::19]] == [
        ("error", "denied for " + "*" * 40), ("info", "step 29")]
    assert "invalid level" in refusal("ctl", "log", "s", "x", "--level", "loud")


def test_nothing_is_set_or_opened_without_the_option(monkeypatch):
    monkeypatch.setenv("TERMWRIGHT_TOKEN", "that of an outer session")
    session("env; echo end; cat", "--size", "200x200")
    assert "TERMWRIGHT" not in ctl("wait", "s", "--for", "^end$")
    assert not list(Path("store/run").glob("*widgets*"))
    for verb in ["wait", "s", "--widget", "button"], ["click", "s", "--widget", "button"], ["read", "s", "--format",
                                                                                            "tree"]:
        assert "--semantic" in refusal("ctl", *verb)
    assert "--semantic" in refusal("replay", "s", "--format", "tree", status=1)
    assert "ROLE:NAME" in refusal("ctl", "wait", "s", "--widget", "buton:OK")


def test_a_tree_counts_only_from_its_verified_marker(app):
    app("show(1, node('a', 'button', 'One'))")
    app("snapshot(2, node('a', 'button', 'Two')); marker(2, 'forged'); marker(1)")
    assert tree() == 'button "One" 0,0,8x1\n'
    app("snapshot(3, node('a', 'button', 'Three')); marker(2)")
    assert "Two" in tree()
    app("marker(4)")
    assert "Two" in tree()
    app("snapshot(4, node('a', 'button', 'Late'))")
    ctl("wait", "s", "--widget", "button:Late")
    assert "Three" not in stored("jsonl")


def test_trees_are_stored_as_changes(app):
    trees = ["a, b, c", "a, b, c", "a, c", "c, node('d', 'text', parentId='a'), a", "c, node('a', 'list', 'New')"]
    seen = []
    for i, nodes in enumerate(trees):
        app(f"a, b, c = (node(id, 'list', id) for id in 'abc'); show({i + 1}, {nodes})")
        ctl("mark", "s", i)
        seen.append(tree())
    assert seen[3] == 'list "c" 0,0,8x1\nlist "a" 0,0,8x1\n  text 0,0,8x1\n'
    assert [replay("s", "--at", f"marker:{i}", "--format", "tree") for i in range(len(trees))] == seen
    assert [(len(entry.get("set", [])), entry.get("remove")) for entry in logged("tree")] == [
        (3, None), (0, ["b"]), (1, None), (1, ["d"])]
    assert [widget["name"] for widget in replay_json("s")[0]["widgets"]] == ["c", "New"]
    ctl("kill", "s")
    assert tree() == seen[-1] and reply("wait", "s", "--widget", "list:New")["met"]
    assert not list(Path("store/run").iterdir())


def test_a_pause_keeps_trees_out_until_it_ends(app):
    ctl("pause", "s")
    app("show(1, node('a', 'text', 'Private'))")
    app("show(2, node('a', 'text', 'Public'))")
    ctl("resume", "s")
    ctl("kill", "s")
    assert "Private" not in stored("jsonl") and "Public" in tree()


def test_values_are_never_stored_and_names_are_masked_and_stay_text(app):
    app(f"""value = {{'status': 'known', 'value': 'typed words'}}
show(1, node('a', 'textbox', 'typed words', value=value, extended={{'draft': 'typed words'}}),
     node('b', 'text', 'typed words', parentId='a'), node('c', 'text', '{TOKEN} \x1b[2J'))""")
    assert "typed" not in stored("jsonl") + tree() and f"{TOKEN} \\x1b[2J" in tree()
    for text in (tree("--redact-secrets"), tool_text("read", name="s", format="tree"),
                 replay("s", "--format", "tree", "--redact-secrets"),
                 replay("s", "--format", "json", "--redact-secrets")):
        assert "*" * 40 in text and TOKEN[4:] not in text


@pytest.mark.parametrize("others, state, outcome", [
    ("", None, "\\[<0;14;6M"),
    ("node('m', 'dialog', y=9, state={'modal': True})", None, "is covered"),
    ("node('m', 'menu', x=9, y=5)", None, "is covered"),
    ("node('m', 'menu', x=9, y=6)", None, "\\[<0;14;6M"),
    ("", {"disabled": True}, "is disabled"),
])
def test_a_click_goes_through_the_terminal_or_is_refused(app, others, state, outcome):
    app(f"show(1, node('a', 'button', 'Go', 10, 5, state={state}), {others})")
    if outcome.startswith("is"):
        assert outcome in refusal("ctl", "click", "s", "--widget", "button:Go")
    else:
        ctl("click", "s", "--widget", "button:Go")
        ctl("wait", "s", "--for", outcome)


@pytest.mark.parametrize("orders, reason", [
    ("connect('wrong')", "the token is wrong"),
    ("frame(b'{not json')", "malformed"),
    ("channel.sendall(b'\\x7f\\xff\\xff\\xff')", "over the limit"),
    ("frame({'type': 'dance'})", "unknown type"),
    ("snapshot(2, node('a', 'text', parentId='a'))", "do not lead to a root"),
    ("snapshot(2, node('a', 'text'), node('a', 'text'))", "an id of its own"),
    ("snapshot(1)", "does not follow"),
    ("snapshot(2, *(node(str(i), 'text') for i in range(5001)))", "over 5000 nodes"),
    ("frame({'type': 'log', 'record': {'level': 'loud', 'message': ''}})", "a level"),
    ("frame({'type': 'error', 'code': 'internal', 'message': 'no screen'})", "gave up: no screen"),
    ("channel.sendall(b'\\0\\0\\0\\x09{'); channel.shutdown(socket.SHUT_WR)", "cut short"),
])
def test_a_fault_closes_the_channel_and_nothing_else(app, orders, reason):
    app("show(1, node('a', 'button', 'Go'))")
    app(f"{orders}; until_closed(); marker(2)")
    assert reason in json.dumps(logged("semanticError")) and len(logged("tree")) == 1
    assert "no application" in refusal("ctl", "click", "s", "--widget", "button")
    app("connect(); show(1, node('a', 'button', 'Back'))")
    assert "Back" in tree()


def test_a_selector_by_pattern_and_flag_and_a_wait_for_it_to_go(app):
    app("show(1, node('a', 'checkbox', 'Tests (3)', state={'checked': True}), node('b', 'checkbox', 'Docs'))")
    for widget in ("checkbox:/^Tests/", "checkbox[checked]", "checkbox:/docs/i[!checked]"):
        ctl("wait", "s", "--widget", widget)
    ctl("wait", "s", "--widget-gone", "checkbox:Docs[checked]")
    ctl("wait", "s", "--widget-gone", "checkbox:Docs", "--timeout", "100ms", status=1)
    app("show(2, node('c', 'button', 'OK'))")
    assert reply("wait", "s", "--widget-gone", "checkbox")["reason"] == "widget-gone"
    for widget in ("checkbox[cheked]", "checkbox:/open", "checkbox:/(/"):
        assert "invalid widget" in refusal("ctl", "wait", "s", "--widget", widget)

"""Positions, --transcript, --grep, --info, --events and --play."""

import json
from pathlib import Path

import pytest
from tools import cast, eventually, refusal, replay, replay_json, run, screen, typed

CLEAR = "\x1b[H\x1b[2J"


@pytest.fixture
def story():
    return cast((0, "one"), (1, "m", "mid"), (2, "\rtwo"), (4, "\x1b[?1049h\x1b[Hfull"),
                (6, CLEAR + "\x1b[?1049l\rsix"), (8, "\rtwo"), (10, "\rten"))


@pytest.mark.parametrize("position, text", [
    ("start", "one"), ("end", "ten"), ("1999ms", "one"), ("0:02", "two"), ("1h", "ten"), ("65%", "six"),
    ("marker:mid", "one"), ("+1s:marker:mid", "two"), ("-3s:end", "six"), ("-3s:99", "six"),
    ("match:^s", "six"), ("-1s:match:two", "one"), ("-3s:last-match:two", "six"), ("alt", "full"),
    ("byte:2", "on"), ("byte:999", "ten"),
])
def test_position(story, position, text):
    assert replay(story, "--at", position) == text + "\n"


def test_positions_that_fail(story):
    assert "nope" in refusal("replay", story, "--at", "marker:nope", status=1)
    assert "nope" in refusal("replay", story, "--at", "match:nope", status=1)
    assert "'soon'" in refusal("replay", story, "--at", "soon")
    assert "before it starts" in refusal("replay", story, "--transcript", "--from", 5, "--to", 2)


def test_end_of_range_is_searched_from_its_start(story):
    hits = replay_json(story, "--grep", ".", "--from", 7, "--to", "match:two")
    assert [(hit["first"], hit["text"]) for hit in hits] == [(8, "two")]


def test_match_that_one_event_scrolled_away():
    recording = cast("".join(f"line {i}\r\n" for i in range(100)))
    assert "line 42\n" in replay(recording, "--at", "match:^line 42$")


def test_attrs():
    assert replay(cast("ok \x1b[1;31mno"), "--format", "attrs") == (
        '40x6, cursor at x=5 y=0 (visible), main screen\nok no\n\ny=0 x=3-4 "no": bold fg=red\n')


@pytest.mark.parametrize("events, lines", [
    (["first\r\n\x1b[H\x1b[2J\x1b[3Jsecond"], ["first", "second"]),
    (["first\r\n\x1b[H\x1b[Jsecond\x1bcthird"], ["first", "second", "third"]),
    (["10%", "\r99%", "\rdone\r\n\r\nnext"], ["done", "", "next"]),
    (["a 1\r\nb 1", "\x1b[A\r\x1b[Ja 2\r\nb 2"], ["a 2", "b 2"]),
    (["x" * 500 + "\r\nend"], ["x" * 500, "end"]),
    (["a\r\n\x1b[?1049hhidden\x1b[?1049lb"], ["a", "b"]),
    (["\r\n".join("abcdefghi"), (1, "r", "20x9"), (2, "r", "30x2")], list("abcdefghi")),
])
def test_transcript(events, lines):
    assert replay(cast(*events), "--transcript").splitlines() == lines


def test_transcript_with_times_and_range():
    recording = cast((0, "a\r\n"), (61.5, "b\r\n"), (70, "c\r\n"))
    assert replay(recording, "--transcript", "--timestamps", "--from", 1, "--to", 65).split() == [
        "1:01.500", "b"]


@pytest.mark.parametrize("events", [
    ["\x1b[31merror\x1b[m: linker failed"],
    ["error: lin", "ker failed"],
    ["error: linker failed\r\x1b[Kfine"],
    ["error: linker failed\rall is well again, really"],
    [(1, "error: linker failed"), (1, "\r\x1b[K")],
    ["error: linker failed" + "\r\nmore" * 50],
    [" " * 32 + "error: linker failed"],
    ["\x1b[?1049herror: linker failed\x1b[?1049l"],
    ["\x1b[2;4r\x1b[2Herror: linker failed\n\n\n\n"],
])
def test_grep_finds_it_once_and_its_position_shows_it(events):
    recording = cast(*events)
    hits = replay_json(recording, "--grep", "error: linker")
    assert [hit["text"].strip() for hit in hits] == ["error: linker failed"]
    assert "error:linkerfailed" in "".join(replay(recording, "--at", hits[0]["pos"]).split())


def test_grep_folds_spinners_counters_and_typing():
    spinner = cast(*(f"\r{'⠋⠙⠹|/-'[i % 6]} building" for i in range(1000)))
    assert [(hit["first"], hit["last"]) for hit in replay_json(spinner, "--grep", "build")] == [(0, 999)]
    counter = replay_json(cast(*(f"\rbuilding {i:03}" for i in range(1000))), "--grep", "build")
    assert len(counter) < 20 and counter[-1]["text"] == "building 999"
    assert [hit["text"] for hit in replay_json(cast(*typed("make all")), "--grep", "make")] == ["make all"]


@pytest.mark.parametrize("show", [
    lambda i: f"error {i}\r\n",
    lambda i: "\x1b[?1049h" * (i == 0) + f"error {i}\r\n",
    lambda i: "\x1b[2;4r\x1b[4H" * (i == 0) + f"error {i}\r\n",
    lambda i: f"{CLEAR}error {i}",
    lambda i: "\x1b[H" + "".join(f"error {j}\x1b[K\r\n" for j in range(max(i - 2, 0), i + 1)),
], ids=["main", "alternate", "region", "cleared", "repainted"])
def test_grep_keeps_similar_lines_of_a_log(show):
    hits = replay_json(cast(*map(show, range(6000))), "--grep", "error")
    assert [hit["text"] for hit in hits] == [f"error {i}" for i in range(6000)]


def test_grep_keeps_the_verdict_that_replaces_a_spinner():
    hits = replay_json(cast("⠋ lint", "\r⠙ lint", "\r✗ lint"), "--grep", "lint")
    assert [hit["text"] for hit in hits] == ["⠋ lint", "✗ lint"]


def test_grep_never_sees_a_half_repainted_line():
    assert replay(cast("aaaa", "\rb\x1b[1mb\x1b[mbb"), "--grep", "ba", status=1) == ""


def test_grep_options():
    recording = cast(*(f"line {i}\r\n" for i in range(30)))
    assert replay(recording, "--grep", "LINE 12", "-i", "-C", 1).split() == [
        "line", "11", "12.000", "line", "12", "line", "13"]


def times(recording, pattern="FAIL"):
    return [hit["first"] for hit in replay_json(recording, "--grep", pattern)]


@pytest.mark.parametrize("setup", ["", "\x1b[?1049h", "\x1b[2;4r\x1b[2H"], ids=["main", "alternate", "region"])
def test_grep_has_a_hit_for_each_time_that_a_line_was_printed(setup):
    assert times(cast(setup + "FAIL x\r\n", "ok\r\n", "FAIL x\r\n")) == [0, 2]
    assert len(times(cast(setup + "FAIL x\r\nok\r\n" * 5000))) == 5000
    assert len(times(cast(setup + ("FAIL x\r\n" + "ok\r\n" * 9) * 3))) == 3
    assert times(cast(setup + "FAIL x\r\n", CLEAR, (5, "FAIL x\r\n"))) == [0, 5]
    assert times(cast(setup + "FAIL x", "\r\x1b[Kok", (5, "\r\x1b[KFAIL x"))) == [0, 5]


@pytest.mark.parametrize("events", [
    [CLEAR + "FAIL x\r\n"] * 5,
    ["\r\x1b[KFAIL x"] * 5,
    [f"\r\x1b[Klog {i}\r\n{'⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'[i % 10]} FAIL x" for i in range(50)],
    ["FAIL x\r\n", "\x1b[?1049hpager", (9, "\x1b[?1049l"), (10, "r", "20x3"), (11, "r", "50x9")],
    [(0, "a\r\nFAIL x"), (1, "\x1b[HFAIL x\r\n"), (1.01, "\x1b[Kb")],
    ["FAIL x\x1b[2;6r\x1b[6H", *(f"\x1b7\x1b[HFAIL x\x1b8FAIL {i}\r\n" for i in range(3000))],
], ids=["cleared", "in place", "moving spinner", "hidden and resized", "moved up in two writes", "status line"])
def test_grep_folds_repaints_of_one_line(events):
    assert times(cast(*events), "FAIL x") == [0]


def test_grep_counts_and_has_context_of_any_height():
    recording = cast(*(f"line {i}\r\n" for i in range(60)))
    assert (replay(recording, "--grep", "5", "-c"), replay(recording, "--grep", "x", "-c", status=1)) == ("15\n", "0\n")
    assert replay_json(recording, recording, "--grep", "line 1$", "-c") == [{"count": 1, "run": recording}] * 2
    for options, before, after in [(["-A", 2], 0, 2), (["-B", 20], 20, 0), (["-C", 1, "-A", 20], 1, 20)]:
        hits = replay_json(recording, "--grep", "line (30|32|50)$", *options)
        assert [(hit["before"], hit["after"]) for hit in hits] == [
            ([f"line {i}" for i in range(n - before, n)], [f"line {i}" for i in range(n + 1, min(n + 1 + after, 60))])
            for n in (30, 32, 50)]


def test_grep_follows_repeated_lines_with_their_context():
    run("record", "-d", "--name", "s", "sh", "-c", "for i in 1 2; do echo FAIL x; sleep 0.2; echo after $i; done")
    hits = replay_json("s", "--grep", "FAIL", "--follow", "-A", 1)
    assert [hit["after"] for hit in hits] == [["after 1"], ["after 2"]]


def test_info():
    recording = cast((1, "compiling\r\n"), (3.2, "m", "tests"), (9, "Linking"), (39, " done\r\n"),
                     command="make\x1b]2;x\a", timestamp=1769850300)
    assert screen(recording, "--info")["complete"] is None
    Path("in.jsonl").write_text('{"t":0,"type":"start"}\n{"t":1,"type":"novel"}\n')
    assert "never ended" in replay(recording, "--info")
    Path("in.jsonl").write_text('{"t":41.5,"type":"exit","exitCode":143,"signal":"SIGTERM"}\n')
    info = screen(recording, "--info")
    assert (info["duration"], info["exitCode"], info["signal"], info["complete"], info["live"]) == (
        41.5, 143, "SIGTERM", True, False)
    assert info["startedAt"] == "2026-01-31T09:05:00.000Z"
    assert info["markers"] == [{"time": 3.2, "label": "tests"}]
    assert info["stalls"][0] == {"time": 9, "duration": 30, "line": "Linking"}
    report = replay(recording, "--info")
    assert "SIGTERM" in report and "Linking done" in report and "\x1b" not in report


def test_events_are_merged_without_repeats():
    recording = cast((1, "m", "both\u009b"), (2, "r", "9x9"), (3, "i", "secret"))
    Path("in.jsonl").write_text(
        json.dumps({"t": 1, "type": "mark", "label": "both\u009b"}) + '\n{"t":4,"type":"exit"}\n')
    assert [(e["t"], e["type"]) for e in replay_json(recording, "--events")] == [
        (1, "mark"), (2, "resize"), (3, "stdin"), (4, "exit")]
    words = replay(recording, "--events")
    assert "secret" not in words and "\u009b" not in words


def test_play_passes_on_nothing_that_acts_on_the_viewer():
    recording = cast("a\x1b]52;c;aGk=\a\x1b[6n\x1b[c\x1b]11;?\a\x1b[?1000h\x1b[21t\x1bP$qm\x1b\\\x05b")
    shown = run("replay", recording, "--play").out
    assert "ab" in shown
    assert not any(part in shown for part in ("52;", "[6n", "[c", "11;?", "1000h", "21t", "$q", "\x05"))


def test_play_keys(tmux):
    cast((0, "\x1b[?1049h\x1b[?25lzero"), (500, "\rstep"), (900, "\rmark"), (900, "m", "x"),
         (903, "\rseek"), (2000, "\rlast"))
    tmux.start()
    tmux.enter("stty -g >before; reel-replay --play in.cast; stty -g >after; echo over$?")
    tmux.wait_for("zero")
    for key, text in [(".", "step"), ("]", "mark"), ("Right", "seek"), ("Left", "mark")]:
        tmux("send-keys", key)
        tmux.wait_for(text)
    tmux("send-keys", "+", "+", "Space")
    tmux.wait_for("seek")
    tmux("send-keys", "q")
    tmux.wait_for("over0")
    assert Path("before").read_text() == Path("after").read_text()
    eventually(lambda: tmux.state("#{alternate_on}#{cursor_flag}") == "01")


@pytest.mark.parametrize("first, second", [
    ("balance: +1.50", "balance: -150"), ("balance: 150 overdrawn", "balance: 150")])
def test_line_that_replaces_a_like_one_is_a_hit_of_its_own(first, second):
    recording = cast((0, first), (5, f"\r\x1b[K{second}"), (10, "\r\n"))
    assert [hit["text"] for hit in replay_json(recording, "--grep", "balance")] == [first, second]


def test_backspacing_adds_no_hit_for_each_key():
    recording = cast(*typed([*"$ make install", *["\b \b"] * 7, *"test", "\r\n"]))
    assert [hit["text"] for hit in replay_json(recording, "--grep", "make")] == ["$ make install", "$ make test"]


def test_any_number_of_different_clusters():
    lines = [f"{chr(0x4e00 + n // 100)}{chr(0x300 + n % 100)}\u0301" for n in range(200_000)]
    recording = cast("\r\n".join([*lines, "e\u0301\u0302 🇯🇵"]))
    assert replay(recording, "--transcript").splitlines() == [*lines, "e\u0301\u0302 🇯🇵"]


def test_play_loops_until_it_is_told_to_stop(tmux):
    cast((0, "first"), (1, "\rlater"))
    tmux.start()
    tmux.enter("clear; reel-replay --play --loop in.cast; echo over$?")
    tmux.wait_for("later")
    tmux.wait_for("first")
    tmux("send-keys", "q")
    tmux.wait_for("over0")

"""What the terminal shows: recorded programs, and single behaviours played whole and in pieces."""

import json
import unicodedata
from pathlib import Path

import pytest
from tools import CELL_W, SCREENS, cast, eventually, export, replay, run, screen, snap

E = "\x1b"
C = "\x1b["
ST = "\x1b\\"


@pytest.mark.parametrize("path", sorted(SCREENS.glob("*/*.cast")), ids=lambda path: path.stem)
def test_agrees_with_xterm_js_and_tmux(path):
    for want in json.loads(path.with_suffix(".expect.json").read_text())["screens"]:
        got = screen(path, "--at", "end" if want["at"] is None else want["at"])
        assert [unicodedata.normalize("NFC", line) for line in got["lines"]] == [
            unicodedata.normalize("NFC", line) for line in want["lines"]]
        assert {"row": got["cursor"]["y"], "col": got["cursor"]["x"]} == want["cursor"]
        for cell in want["cells"]:
            span = next((s for s in got["spans"]
                         if s["y"] == cell["row"] and s["x"] <= cell["col"] < s["x"] + s["width"]), {})
            assert (span.get("fg"), span.get("bg"), set(span.get("attrs", [])) - {"overline"}) == (
                cell["fg"], cell["bg"], set(cell["attrs"]))


def play(output, size=(10, 4)):
    whole = screen(cast((0, output), size=size))
    assert screen(cast(*((0, char) for char in output), size=size)) == whole
    return whole


# Name, output, the rows joined by "|", and the cursor. The screen is 10x4.
CASES = [
    ("save and restore", f"ab{C}scd{C}uX", "abXd", (3, 0)),
    ("restore with nothing saved", f"ab{E}8X", "Xb", (1, 0)),
    ("each screen has its saved cursor", f"ab{C}?1049h{C}3;3H{E}7{C}?1049lX", "abX", (3, 0)),
    ("restore brings the charset back", f"{E}(0{E}7{E}(Bq{E}8{C}Cq", "q─", (2, 0)),
    ("restore forgets a pending wrap", f"0123456789{E}7\r{E}8X", "012345678X", (9, 0)),
    ("an unknown tab clear", f"{C}5g\tX", "        X", (9, 0)),
    ("wide without room or wrapping", f"{C}?7l0123456789漢", "0123456789", (9, 0)),
    ("repeat as first output", f"{C}4bX", "X", (1, 0)),
    ("repeat after a lone mark", f"\u0301{C}4bX", "X", (1, 0)),
    ("repeat wraps", f"a{C}11b", "aaaaaaaaaa|aa", (2, 1)),
    ("repeat ends one short", f"a{C}8bX", "aaaaaaaaaX", (9, 0)),
    ("repeat of a wide character", f"漢{C}2bX", "漢漢漢X", (7, 0)),
    ("many parameters", f"{C}{';'.join(['2'] * 30)}HX", "| X", (2, 1)),
    ("huge erase", f"abc{C}2G{C}2147483646X", "a", (1, 0)),
    ("huge scrolls", f"a{C}9999999L{C}9999999M{C}9999999S{C}9999999Tb", "b", (1, 0)),
    ("C1 as UTF-8", "a\u0085\u009bb", "ab", (2, 0)),
    ("several modes at once", f"main{C}?25;1049hX", "    X", (5, 0)),
    ("reset on the alternate screen", f"a{C}?1049hb{E}cX", "X", (1, 0)),
    ("soft reset stays on it", f"a{C}?1049h{C}4hb{C}!p\b\bX", "Xb", (1, 0)),
    ("keyboard protocols", f"a{C}>4;2m{C}?4m{C}?u{C}>1u{C}<u{C}=1;1ub", "ab", (2, 0)),
    ("moves stop at margins", f"{C}2;3r{C}2H{C}9Aa{C}9Bb", "|a| b", (2, 2)),
    ("an invalid region is ignored", f"{C}2;3r{C}3;2r{C}3Ha\nb", "|a| b", (2, 2)),
    ("full bottom row, then LF", f"{C}4H0123456789\nX", "||0123456789|         X", (9, 3)),
    ("wide in insert mode", f"abc\r{C}4h漢", "漢abc", (2, 0)),
    ("backspace stops at the left margin", f"{C}?69h{C}5;8s{C}1;5H\bL", "    L", (5, 0)),
    ("selective erase spares what is protected", f'a{C}1"qKEEP{C}0"qb{C}?2K', " KEEP", (6, 0)),
    ("the usual erase does not", f'a{C}1"qKEEP{C}0"qb{C}2K', "", (6, 0)),
    ("but spares a guarded area", f"a{E}VKEEP{E}Wb{C}2K", " KEEP", (6, 0)),
    ("scroll left", f"abcdef{C}2 @", "cdef", (6, 0)),
    ("scroll right", f"abcdef{C}2 A", "  abcdef", (6, 0)),
    ("column mode clears", f"old{C}?40h{C}?3lnew", "new", (3, 0)),
    ("but only if it is allowed", f"old{C}?3lnew", "oldnew", (6, 0)),
    ("reverse wrap goes back within a line", f"{C}?45h0123456789a\b\bX", "012345678X|a", (9, 0)),
    ("and no further", f"{C}?45ha\r\n\bX", "a|X", (1, 1)),
    ("unless it is the extended one", f"{C}?1045ha\r\n\bX", "a        X", (9, 0)),
    ("fill, copy and erase a rectangle", f"{C}65;1;1;2;3$x{C}1;1;1;2;1;3;5$v{C}2;2;2;2$z", "AAA|A A|    AA", (0, 0)),
    ("delete outside the region", f"abc{C}2;3r{C}P", "bc", (0, 0)),
    ("side margins", f"abcdef{C}?69h{C}2;4s{C}1;2H{C}P", "acd ef", (1, 0)),
    ("insert into side margins", f"abcdef{C}?69h{C}3;9s{C}4hWXYZ", "WXYZcdef", (4, 0)),
    ("alignment pattern", f"a{C}2;3r{E}#8X{C}9BY", "XEEEEEEEEE|EEEEEEEEEE|EEEEEEEEEE|EYEEEEEEEE", (2, 3)),
    ("insert characters", f"abc{C}2G{C}2@X", "aX bc", (2, 0)),
    ("wide at the margin", "012345678漢", "012345678|漢", (2, 1)),
    ("a selector widens at the margin", "012345678❤\ufe0fx", "012345678|❤\ufe0fx", (3, 1)),
    ("line drawing after non-ASCII", f"{E}(0éqq", "é──", (3, 0)),
    ("marks are capped", "e" + "\u0301" * 40 + "x", "e" + "\u0301" * 15 + "x", (2, 0)),
    ("sixel", f"a{E}Pq#0;2;0;0;0\n~~\a-{ST}b", "ab", (2, 0)),
    ("kitty, PM and SOS", f"a{E}_Gf=1;AA{ST}{E}^x{ST}{E}Xy{ST}b", "ab", (2, 0)),
    ("screen's title", f"a{E}kname{ST}b", "ab", (2, 0)),
    ("tmux passthrough", f"a{E}Ptmux;{E}{E}_Gx{E}{ST}{E}{E}]2;t\a{ST}b", "ab", (2, 0)),
    ("newline in a string", f"a{E}]8;;x\ny\ab", "ab", (2, 0)),
    ("a sequence ends a string", f"a{E}]2;t{C}2Cb", "a  b", (4, 0)),
]


@pytest.mark.parametrize("output, rows, cursor", [case[1:] for case in CASES], ids=[c[0] for c in CASES])
def test_behaviour(output, rows, cursor):
    got = play(output)
    assert ("|".join(got["lines"]).rstrip("|"), (got["cursor"]["x"], got["cursor"]["y"])) == (rows, cursor)


@pytest.mark.parametrize("cluster", [
    "\U0001fae0", "\U0001fae9", "\U0001f7e2", "❤\ufe0f", "🇯🇵", "👨\u200d👩\u200d👧", "👍🏽", "か\u3099",
    "1\ufe0f\u20e3", "\u1112\u1161\u11ab"])
def test_two_cells(cluster):
    got = play(cluster + "x")
    assert (got["lines"][0], got["cursor"]["x"]) == (cluster + "x", 3)


@pytest.mark.parametrize("sgr, style", [
    ("38:2::10:20:30", {"fg": "#0a141e"}),
    ("38:2:10:20:30", {"fg": "#0a141e"}),
    ("1;58;2;255;0;0", {"attrs": ["bold"], "underlineColor": "#ff0000"}),
    ("4:4;58;5;9", {"attrs": ["underline"], "underline": "dotted", "underlineColor": 9}),
    ("21;53;2", {"attrs": ["dim", "underline", "overline"], "underline": "double"}),
    ("3;38;5", {"attrs": ["italic"]}),
    (";".join(["0"] * 20) + ";48;5;17", {"bg": 17}),
])
def test_style(sgr, style):
    plain = {"x": 0, "y": 0, "width": 1, "text": "X", "fg": None, "bg": None, "attrs": []}
    assert play(f"{C}{sgr}mX")["spans"] == [{**plain, **style}]


def test_cursor_visibility_is_never_restored():
    assert play(f"{E}7{C}?25l{E}8")["cursor"]["visible"] is False


def test_titles():
    assert play(f"{E}]0;first\a{C}22t{E}]2;second{ST}{C}23t")["title"] == "first"
    assert screen(cast(f"{E}]2;{'x' * 9_000_000}\aok"))["lines"][0] == "ok"


@pytest.mark.parametrize("before, sizes, after, rows", [
    ("0123456789abc\r\n$ ", ["20x4"], "x", "0123456789abc|$ x"),
    ("0123456789abc\r\n$ ", ["5x4"], "x", "01234|56789|abc|$ x"),
    ("0123456789abc\r\n$ ", ["3x2", "10x4"], "x", "0123456789|abc|$ x"),
    ("0123456789", ["20x4"], "x", "0123456789x"),
    ("a漢字b", ["4x4"], "x", "a漢|字bx"),
    ("1\r\n2\r\n3\r\n4\r\n5", ["10x5"], "x", "1|2|3|4|5x"),
    (f"0123456789abc{C}?1049h", ["20x4"], f"{C}?1049lx", "0123456789abcx"),
    (f"{C}?1049h0123456789abc", ["5x4"], "", "01234|abc"),
    (f"{C}3;4r{C}4;9H{E}7", ["4x2"], f"\n\n\n{E}8x", "|   x"),
    (f"{C}3g{C}4G{E}H\r", ["20x4"], "\tx", "   x"),
    ("", ["1x1"], "漢", "\ufffd"),
    ("", ["30x4"], "abcdefghijklmnopqrstuvwxy", "abcdefghijklmnopqrstuvwxy"),
])
def test_resize(before, sizes, after, rows):
    recording = cast((0, before), *((1, "r", size) for size in sizes), (2, after), size=(10, 4))
    assert "|".join(replay(recording).splitlines()) == rows


# The last key of each puts its own text on the screen, so all before it have been acted on.
@pytest.mark.parametrize("command, ready, keys", [
    ("vim -u NONE -N -n -i NONE +'set nu' +vsplit text", "line 1",
     ["C-d", "dd", "Oé 漢字", "Escape", "C-e", ":the-end"]),
    ("less -N text", "line 1", ["Space", "/line 4", "Enter", "k", "k", "/the-end"]),
    ("env PS1='in> ' HISTFILE= bash --norc", "in>",
     ["echo " + "漢x" * 40, "C-a", "M-f", "C-d", "C-d", "the-end"]),
])
def test_live_program_agrees_with_tmux(tmux, command, ready, keys):
    Path("text").write_text("".join(f"line {i}\t{'é漢 ' * (i % 30)}\n" for i in range(1, 200)))
    tmux.start()
    tmux.enter(f"clear; reel-record -o live.cast -- {command}")
    eventually(lambda: ready in (text := tmux.text()) and "reel-record" not in text)
    tmux("send-keys", *keys)
    tmux.wait_for("the-end")
    eventually(lambda: tmux.text().rstrip() == replay("live.cast").rstrip(),
               lambda: tmux.text() + replay("live.cast"))


@pytest.mark.parametrize("output, answer", [
    (f"{C}5;10r{C}?6h{C}H{C}6n", f"{C}1;1R"),
    (f"{C}?1006h{C}?1005l{C}?1006$p", f"{C}?1006;1$y"),
    (f"{C}4h{C}4$p", f"{C}4;1$y"),
    (f"{C}?7777$p", f"{C}?7777;0$y"),
    (f"{C}?7s{C}?7l{C}?7r{C}?7$p", f"{C}?7;1$y"),
    (f"{C}1;31m{E}P$qm{ST}", f"{E}P1$r0;1;31m{ST}"),
    (f"{C}2;5r{E}P$qr{ST}", f"{E}P1$r2;5r{ST}"),
    (f"{C}?69h{C}3;7s{E}P$qs{ST}", f"{E}P1$r3;7s{ST}"),
    (f"{C}4 q{E}P$q q{ST}", f"{E}P1$r4 q{ST}"),
    (f"{E}P$qnone{ST}", f"{E}P0$r{ST}"),
    (f"AB{C}7;0;1;1;1;2*y", f"{E}P7!~FF7D{ST}"),
])
def test_answers_with_no_real_terminal(output, answer):
    script = r"""stty raw -echo; printf '%s\e[5n' "$0"; IFS= read -rd n got; printf %s "$got" >got"""
    run("record", "--headless", "--no-log", "--", "bash", "-c", script, output)
    assert Path("got").read_text() == f"{answer}{C}0"


def test_narrow_emoji_in_every_tool():
    recording = cast("❤\ufe0fx")
    assert screen(recording)["cursor"]["x"] == 3 and screen(recording, "--narrow-emoji")["cursor"]["x"] == 2
    assert snap(recording, "--narrow-emoji", "--trim", "--no-cursor").width == 2 * CELL_W
    assert screen(export(recording, "--narrow-emoji", to="clip.cast"))["cursor"]["x"] == 2
    run("record", "--headless", "--narrow-emoji", "-o", "run.cast", "--", "printf", "❤\ufe0fx")
    assert screen("run.cast")["cursor"]["x"] == 2

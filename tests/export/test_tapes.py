"""Tapes written for vhs. The sizes and grids expected are those that vhs 0.10 gives."""

import sys
from pathlib import Path

import pytest
from PIL import Image
from tools import colors, events_of, gif_frames, output_of, refusal, replay, run

RULE = "─" * 80 + "\n"


def tape(text, name="demo.tape"):
    Path(name).write_text(text)
    return name


def play(text, **options):
    return run("demo", tape("Output a.cast\n" + text), **options)


def last_screen(text):
    play(text)
    return replay("a.cast")


def still(settings, commands=""):
    play(f"{settings}\n{commands} Screenshot a.png")
    return Image.open("a.png").convert("RGB")


@pytest.mark.parametrize("settings, pixels, grid", [
    ("", (1200, 600), "16 75"), ("Set FontSize 14 Set Width 800 Set Height 400", (800, 400), "15 72"),
    ("Set FontSize 32", (1200, 600), "10 52"), ("Set FontSize 46 Set LetterSpacing 3", (1200, 600), "7 35"),
    ("Set FontSize 16 Set Width 900 Set Height 500 Set LineHeight 1.5 Set LetterSpacing 0", (900, 500), "11 83"),
    ("Set FontSize 18 Set Width 1000 Set LineHeight 1.2 Set LetterSpacing 1.5", (1000, 600), "17 71")])
def test_picture_and_grid_have_the_size_of_vhs(settings, pixels, grid):
    assert grid in last_screen(f'Output a.gif {settings}\nType "stty size" Enter').splitlines()
    assert Image.open("a.gif").size == pixels


def test_default_look():
    picture = still("")
    assert picture.getpixel((0, 0)) == (0x17, 0x17, 0x17) and (0x5A, 0x56, 0xE0) in colors(picture)


def test_margin_bar_radius_and_themes():
    picture = still('Set Margin 20 Set MarginFill "#6B50FF" Set BorderRadius 12 Set WindowBar Colorful '
                    'Set Theme { "name": "x", "background": "#102030" }')
    assert [picture.getpixel(at) for at in ((19, 300), (21, 21), (21, 300))] == \
        [(0x6B, 0x50, 0xFF)] * 2 + [(16, 32, 48)]
    assert any(red > 240 and green < 120 > blue for red, green, blue in colors(picture.crop((20, 20, 120, 50))))
    assert still('Set Theme "Catppuccin Mocha"').getpixel((600, 300)) == (0x1E, 0x1E, 0x2E)


def test_syntax():
    assert last_screen("""Type `echo "a\\b"` "'c'" 'd' # a comment\nType@1ms eee Backspace 2 Enter""") == (
        """> echo "a\\b" 'c' de\na\\b c de\n>\n""")


def test_timing():
    play('Set TypingSpeed 100ms Sleep 1 Type "ab" Type@.5 "c" Space@200ms 2 Ctrl+B Type "d" Sleep 0.05m Type "e"')
    assert {round(time, 3) for time, code, _ in events_of("a.cast") if code == "o"} - {5.3} == {
        0, 1, 1.1, 1.2, 1.7, 1.9, 2.1, 5.2}


def test_clip_ends_with_the_tape_at_its_speed_and_the_cursor_blinks():
    play("Output a.gif Set PlaybackSpeed 2 Set CursorBlink false Sleep 4")
    assert [delay for _, delay, _ in gif_frames("a.gif")] == [200]
    play("Output a.gif Sleep 3")
    assert Image.open("a.gif").n_frames > 3


@pytest.mark.parametrize("keys, sent", [
    ("Up Down@1ms 2 Left Right", "^[[A^[[B^[[B^[[D^[[C"), ("Ctrl+A Ctrl+Shift+e Alt+x Alt+Enter", "^A^E^[x^[^M"),
    ("Shift+Tab Shift+a Tab Escape", "^[[ZA^I^["), ("PageUp PageDown Insert Delete", "^[[5~^[[6~^[[2~^[[3~"),
    ('Copy "one" "two" Paste Space 0', "one two")])
def test_keys(keys, sent):
    assert last_screen(f'Type "clear; stty raw -echo; cat -vT" Enter Sleep 1 {keys}') == sent + "\n"


def test_hide_stops_capture_and_clears_nothing():
    screen = last_screen('Hide Type "echo secret; clear; echo stays" Enter Sleep 2 Show Sleep 1 Type "x"')
    assert screen == "stays\n> x\n" and "secret" not in output_of("a.cast")
    assert events_of("a.cast")[-1][0] < 1.1


def test_wait():
    assert "line 2" in play('Type "echo hi" Enter Wait@200ms /hi/', status=1).err
    assert last_screen('Type "clear; sleep .3; echo hi" Enter Wait Wait+Screen /hi\\n>/ Type "x"') == "hi\n> x\n"
    assert "/never/" in play("Set WaitTimeout 100ms Set WaitPattern /never/ Wait", status=1).err


def test_env_applies_wherever_it_stands_and_require_only_first():
    assert last_screen('Type "clear; echo $A" Enter Env A "late" Require no-such-program') == "late\n>\n"
    assert "no-such-program" in refusal("demo", tape("Output a.gif Require no-such-program"))


def test_source_drops_its_outputs():
    tape('Output other.gif Set Width 700 Type "a"', "setup.tape")
    assert last_screen('Output a.gif Source setup.tape Type "b"') == "> ab\n"
    assert Image.open("a.gif").width == 700 and not Path("other.gif").exists()


def test_text_output_has_the_screen_after_each_shown_command():
    play('Output a.ascii Set Height 200 Type "a" Hide Type "b" Show Type "c"')
    assert Path("a.ascii").read_text() == RULE.join(["> a\n\n", "> ab\n\n", "> abc\n\n", ""])


def test_scrolling_moves_the_view():
    settings = "Set Height 250 Set CursorBlink false"
    bottom = still(settings, 'Type "seq 50" Enter')
    assert still(settings, 'Type "seq 50" Enter ScrollUp 3') != bottom
    assert still(settings, 'Type "seq 50" Enter ScrollUp 3 ScrollDown 3') == bottom


def test_tape_may_leave_its_shell():
    assert "exit" in last_screen('Type "exit" Enter Sleep 1 Type "more"')


@pytest.mark.parametrize("text, named", [
    ('Set Theme "No Such"', "No Such"), ('Set FontFamily "No Such"', "No Such"), ('Set MarginFill "a.png"', "a.png"),
    ("Enter Set Width 300", "Width"), ("Paste", "clipboard")])
def test_what_cannot_be_followed_is_a_warning(text, named):
    [warning] = [line for line in play(text).err.splitlines() if "warning" in line]
    assert named in warning and "line 2" in warning


@pytest.mark.parametrize("text, cause", [
    ("Tpye 'a'", "unknown command"), ("Sleep soon", "expected a time"), ("Set Colour 1", "Colour"),
    ("Type Enter", "expected a text"), ("Ctrl c", "expected +"), ("Wait /(/", "("), ("Source none.tape", "none.tape"),
    ("Enter 999999999", "limited")])
def test_wrong_command_names_its_line(text, cause):
    message = refusal("demo", tape(f"Output a.gif\n{text}"), "--dry-run")
    assert "line 2" in message and cause in message


def test_picture_with_no_room_is_valid_but_does_not_run():
    tape("Output a.gif Set Width 100")
    assert "no room" in run("demo", "demo.tape", "--dry-run").err and "no room" in refusal("demo", "demo.tape")


def screens_of(steps):
    Path("a.tape").write_text("Output a.txt\n" + steps)
    run("demo", "a.tape")
    return Path("a.txt").read_text()


def test_a_server_in_another_session_gets_its_time():
    assert "ready" in screens_of("Type \"setsid -f sh -c 'sleep 1; echo rea''dy >state'\"\nEnter\nSleep 3s\n"
                                 'Type "cat state"\nEnter\n')


@pytest.mark.parametrize("others", ["", ", pair[0]"], ids=["alone", "beside a socket"])
def test_an_escape_sequence_that_is_spelled_out_stays_one(others):
    Path("keys.py").write_text(f"""import os, select, socket, tty
pair = socket.socketpair()
tty.setcbreak(0)
print("listening")
keys = os.read(0, 1)
while select.select([0{others}], [], [], 0.4)[0]: keys += os.read(0, 9)
print("got", keys)""")
    assert r"got b'\x1b[107;5u'" in screens_of(
        f'Type "{sys.executable} keys.py"\nEnter\nWait+Screen /listening/\n'
        'Escape\nType "[107;5u"\nWait+Screen /got b/\n')


def test_bash_expands_no_history():
    assert "\nHi!there\n" in screens_of("Type 'echo \"Hi!there\"'\nEnter\n")

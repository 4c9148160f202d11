"""A secret is in no frame and no file, however it was printed."""

import json
import re
from pathlib import Path

import pytest
from tools import TOKEN, cast, ctl, output_of, refusal, replay, run, typed

OTHER = "ghp_" + TOKEN[4:][::-1].swapcase()


def redrawn(secret):
    return typed(f"\r\x1b[K$ use \x1b[3{i % 8}m{secret[:i]}\x1b[m" for i in range(len(secret) + 1))


WAYS = {
    "typed": lambda secret: typed("$ use " + secret),
    "coloured": lambda secret: ["".join(f"\x1b[3{i % 8}m{c}" for i, c in enumerate(secret))],
    "redrawn": redrawn,
    "redrawn lower down": lambda secret: typed(
        f"\x1b[2J\x1b[{1 + i // 10}H> {secret[:i]} <" for i in range(len(secret) + 1)),
    "typed and deleted": lambda secret: typed([*secret, *["\b \b"] * len(secret)]),
    "wrapped": lambda secret: [" " * 50 + secret],
    "broken by the program": lambda secret: [f"{' ' * 50}{secret[:10]}\x1b[2H{secret[10:]}"],
    "repainted with a whole screen": lambda secret: typed(
        "\x1b[H" + "row\r\n" * 5 + f"> {secret[:i // 20]}" for i in range(20 * len(secret) + 1)),
    "scrolled in one event": lambda secret: [secret + "\r\n" * 20 + "end"],
    "overwritten in one event": lambda secret: [secret + "\r" + "-" * 50],
    "alternate screen": lambda secret: [f"\x1b[?1049h{secret}", "\x1b[?1049l"],
    "title and marker": lambda secret: [f"\x1b]2;{secret}\a", (1, "m", secret), "x"],
    "hidden": lambda secret: [(0, "i", secret), f"\x1b]8;;https://x/{secret[4:]}\alink\x1b]52;c;{secret[4:]}\a",
                              f"\x1b[8m{secret[4:]}\x1b[m\x1bP{secret[4:]}\x1b\\\x1b]7;{secret[4:]}\a"],
}


@pytest.mark.parametrize("ending", ["gif", "svg", "cast"])
@pytest.mark.parametrize("way", WAYS)
def test_two_secrets_export_alike(way, ending):
    outputs = []
    for secret in (TOKEN, OTHER):
        recording = cast(*WAYS[way](secret), size=(60, 6), command=f"login {secret}", env={"KEY": secret})
        before = Path(recording).read_bytes()
        look = [] if ending == "cast" else ["--window"]
        outputs.append(run("export", recording, *look, "--format", ending, "-o", "-").stdout)
        assert Path(recording).read_bytes() == before
    assert outputs[0] == outputs[1]


@pytest.mark.parametrize("way", ["typed", "redrawn", "redrawn lower down"])
def test_even_the_first_character_is_masked(way):
    done = run("export", cast(*WAYS[way](TOKEN), size=(60, 6)), "-o", "out.cast")
    assert "g" not in output_of("out.cast") and "masked 1 secret\n" in done.err


def test_earlier_text_in_the_same_place_is_not_masked():
    earlier = [f"\r\x1b[K$ use {'git'[:i]}" for i in range(4)]
    recording = cast(*typed(earlier + [text for _, text in redrawn(TOKEN)]), size=(60, 6))
    assert [replay(recording, "--redact-secrets", "--at", at) for at in (1.1, 1.3)] == [
        "$ use g\n", "$ use git\n"]


def test_typed_and_edited_in_a_real_shell():
    steps = ["wait --prompt", f"type --delay 3ms 'echo {TOKEN}'", "keys ctrl-a", "type --delay 20ms ': a b; '",
             "keys ctrl-l", "wait --prompt", "keys enter", "wait --prompt"]
    run("record", "--size", "30x8", "--env", "PS1=$ ", "--env", "HISTFILE=",
        *(word for step in steps for word in ("--step", step)), "--", "bash", "--norc")
    run("export", "-o", "out.cast")
    printed = re.sub(r"\x1b(\[[^@-~]*.|\][^\a]*\a)", "", output_of("out.cast"))
    assert "*" in printed and set(printed) <= set("$ echo: a b;*\r\n\b")


def test_own_pattern():
    recording = cast("key: tok_ab", "12cd34\r\nkey: tok_no 漢字", size=(12, 5))
    options = ["--redact", "tok_[a-z0-9]{8}", "--redact", "漢"]
    assert replay(recording, *options, "--at", 0) == "key: ******\n"
    assert replay(recording, *options, "--transcript") == "key: ************\nkey: tok_no **字\n"


def test_private_key_block():
    lines = ["-----BEGIN RSA PRIVATE KEY-----", "MIIEow" * 6, "Ab1=", "-----END RSA PRIVATE KEY-----", "done"]
    shown = replay(cast(*typed("\r\n".join(lines))), "--redact-secrets").splitlines()
    assert shown == [lines[0], "*" * 36, "****", *lines[3:]]


def test_defaults_of_each_tool():
    run("record", "-d", "--name", "s", "sh", "-c", f"echo {TOKEN}; cat")
    assert TOKEN in ctl("wait", "s", "--for", "ghp")
    assert ctl("read", "s", "--redact-secrets") == "*" * 40 + "\n"
    assert TOKEN not in run("snap", "s", "--format", "svg", "-o", "-").out
    assert TOKEN in run("snap", "s", "--format", "svg", "-o", "-", "--no-redact-secrets").out
    for view in ("--info", "--events"):
        assert TOKEN in replay("s", view, "--format", "json")
        assert TOKEN not in replay("s", view, "--format", "json", "--redact-secrets")


def test_titles_of_the_header_and_of_a_live_screen():
    run("export", cast("x", title=f"use {TOKEN}"), "-o", "out.cast")
    assert json.loads(Path("out.cast").read_text().splitlines()[0])["title"] == "use " + "*" * 40
    run("record", "-d", "--name", "s", "sh", "-c", f"printf '\\033]2;use {TOKEN}\\007ready'; cat")
    live = json.loads(ctl("wait", "s", "--for", "ready", "--redact-secrets", "--json"))
    assert live["title"] == "use " + "*" * 40


def test_pattern_that_gives_up_fails_closed():
    recording = cast("a" * 60 + "!c", size=(80, 2))
    assert "too costly" in refusal("export", recording, "--redact", "(a+)+c", "-o", "x.gif")

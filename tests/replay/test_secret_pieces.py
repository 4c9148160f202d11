"""Once a secret, always a secret: no piece of one is shared, however a program showed it."""

import json
import random
import re
import shlex
import string
import subprocess
from pathlib import Path

import pytest
from tools import TOKEN, cast, ctl, json_lines, output_of, replay, replay_json, run

SHORTEST_PIECE = 8
BASH = ["--env", "PS1=$ ", "--env", "HISTFILE=", "--env", "LESSHISTFILE=-", "--", "bash", "--norc"]
VIM = "vim -u NONE -i NONE -n"


def made_up(rng, length, more=""):
    return "".join(rng.choices(string.ascii_letters + string.digits + more, k=length))


VALUE = made_up(random.Random(1), 20)
BODY = [made_up(random.Random(n), 64, "+/") for n in range(49)] + ["c2hvcnQgZW5kaW5n=="]
KEY = "\n".join(["-----BEGIN PRIVATE KEY-----", *BODY, "-----END PRIVATE KEY-----"]) + "\n"


def pieces_in(text, secrets):
    return {piece for secret in secrets for at in range(len(secret) - SHORTEST_PIECE + 1)
            if (piece := secret[at:at + SHORTEST_PIECE]) in text}


def shared(recording, *options):
    """All the text of an exported cast, of an animation, and of each line that it ever shows."""
    run("export", recording, "-o", "out.cast", *options)
    printed = re.sub(r"\x1b\[[0-9;]*m", "", output_of("out.cast"))
    return "\n".join([Path("out.cast").read_text(), printed, replay("out.cast", "--grep", "."),
                      run("export", recording, "--format", "svg", "-o", "-", *options).out])


def expect_masked(recording, secrets):
    assert pieces_in(replay(recording, "--grep", "."), secrets), "the recording never showed it"
    assert pieces_in(shared(recording), secrets) == set()
    assert pieces_in(replay(recording, "--transcript", "--redact-secrets"), secrets) == set()
    for at in range(10, 101, 30):
        assert pieces_in(run("snap", recording, "--at", f"{at}%", "--format", "svg", "-o", "-").out,
                         secrets) == set()


def random_showing(rng, secret, cols, rows):
    start = rng.randrange(len(secret) - SHORTEST_PIECE)
    piece = secret[start:start + rng.randint(SHORTEST_PIECE, len(secret))]
    left = rng.randrange(cols - 12)
    width = rng.randint(SHORTEST_PIECE + 2, cols - left - 2)
    parts = [secret[at:at + width] for at in range(0, len(secret), width)][:rows]
    return rng.choice([
        f"\r\n{' ' * rng.randrange(cols)}{piece}\r\n",
        f"\x1b[{rng.randint(1, rows)}H\x1b[2K" + "".join(f"\x1b[3{rng.randrange(8)}m{c}" for c in piece) + " ",
        "\x1b[2J" + "".join(f"\x1b[{y + 1};{left + 1}H│{part}│" for y, part in enumerate(parts)),
        f"\x1b[H\x1bM{piece[:cols - 1]}",
        f"\x1b[?1049h\x1b[H{piece}\x1b[?1049l",
        f"\x1b]2;{piece}\a",
        "\r\nplain words" * rng.randrange(2 * rows)])


@pytest.mark.parametrize("seed", range(40))
def test_random_wraps_repaints_scrolls_and_resizes(seed):
    rng = random.Random(seed)
    secrets = [made_up(rng, 36), made_up(rng, 40, "+/"), made_up(rng, 24)]
    wholes = [f"ghp_{secrets[0]}", f"aws_secret_access_key = {secrets[1]}", f"postgres://app:{secrets[2]}@db"]
    size = first_size = rng.randint(30, 80), rng.randint(6, 12)
    found_at = dict(zip(rng.sample(range(40), 3), wholes))
    events = []
    for step in range(40):
        text = random_showing(rng, rng.choice(secrets), *size)
        if step in found_at:
            text += f"\x1b[{size[1]}H\r\n{' ' * rng.randrange(size[0])}{found_at[step]}\r\n"
        cuts = sorted(rng.choices(range(len(text) + 1), k=2))
        events += [(step + n / 4, text[a:b]) for n, (a, b) in enumerate(zip([0, *cuts], [*cuts, None]))]
        if rng.randrange(6) == 0:
            size = rng.randint(30, 80), rng.randint(6, 12)
            events.append((step + 0.9, "r", "%dx%d" % size))
    recording = cast(*events, size=first_size)
    expect_masked(recording, secrets)
    start = rng.randrange(30)
    assert pieces_in(shared(recording, "--from", start, "--to", start + 9), secrets) == set()


def drive(*steps, size="80x24"):
    Path("KEY").write_text(KEY)
    paced = [word for step in ("wait --prompt", *steps) for word in ("--step", step, "--step", "wait --idle 150ms")]
    run("record", "--name", "s", "--size", size, *paced, *BASH)


@pytest.mark.parametrize("size", ["80x24", "50x20"])
@pytest.mark.parametrize("steps", [
    ["send 'less KEY'", "wait --for BEGIN", "keys G", "keys b", "keys k k k", "keys q"],
    ["send 'less -N KEY'", "wait --for BEGIN", "keys space", "keys G", "keys b"],
    ["send 'less +G KEY'", "wait --for END", "keys b", "keys b"],
    [f"send '{VIM} KEY'", "wait --for BEGIN", "keys ctrl-f", "keys ctrl-l", "keys G", "keys ctrl-b"],
    ["send 'cat KEY'", "wait --for END", "pause", "resume"],
    ["send 'tail -n 15 KEY'", "wait --for END"],
], ids=lambda steps: steps[0])
def test_key_in_real_programs(steps, size):
    drive(*steps, size=size)
    expect_masked("s", BODY)


@pytest.mark.parametrize("command", [
    "less -N text", f"{VIM} -c set\\ number text", f"{VIM} -c vsplit text",
    "tmux -S socket -f /dev/null new cat\\ text\\;read \\; split-window -h read"])
@pytest.mark.parametrize("indent", [3, 26, 40, 48])
def test_token_that_a_program_wraps(command, indent):
    Path("text").write_text(f"first\n{'x' * indent} {TOKEN} last\n")
    drive(f"send {shlex.quote(command)}", "wait --for first", size="60x10")
    subprocess.run(["tmux", "-S", "socket", "kill-server"], capture_output=True)
    expect_masked("s", [TOKEN])


def test_live_reads_mask_as_the_recording_does():
    Path("KEY").write_text(KEY)
    run("record", "-d", "--name", "s", "--size", "80x24", "--env", "LESSHISTFILE=-", "less", "KEY")
    ctl("wait", "s", "--for", "BEGIN")
    for key in ["j", "space", "G", "b"]:
        ctl("keys", "s", key)
        live = ctl("wait", "s", "--idle", "150ms", "--redact-secrets")
        assert live == replay("s", "--redact-secrets") and pieces_in(live, BODY) == set()
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "read", "arguments": {"name": "s"}}}
    read = ctl("mcp", stdin=json.dumps(call).encode() + b"\n")
    assert "*" * 64 in read and pieces_in(read, BODY) == set()


def everything_but_screens(name):
    return "".join([shared(name), *(replay(name, view, "--redact-secrets", *style) for view in ("--info", "--events")
                                    for style in ([], ["--format", "json"]))])


@pytest.mark.parametrize("arguments, secrets", [
    ([f"echo; export DB_PASSWORD='{VALUE}'"], [VALUE]), (["echo hi", "--password", VALUE], [VALUE]),
    (["echo hi", KEY], BODY), (['echo "TOKEN=$0"', VALUE], [VALUE])])
def test_arguments(arguments, secrets):
    run("record", "--name", "s", "--", "sh", "-c", "echo start; " + arguments[0], *arguments[1:])
    assert pieces_in(replay("s", "--info"), secrets)
    assert pieces_in(everything_but_screens("s"), secrets) == set()


@pytest.mark.parametrize("steps, secrets", [
    ([["type", "API_TOKEN="], ["paste", VALUE]], [VALUE]), ([["paste", KEY]], BODY)])
def test_sent_text(steps, secrets):
    run("record", "-d", "--name", "s", "sh", "-c", "cat >/dev/null")
    for verb, text in steps:
        ctl(verb, "s", "--", text)
    ctl("wait", "s", "--idle", "200ms")
    ctl("kill", "s")
    assert pieces_in(everything_but_screens("s"), secrets) == set()


def test_any_depth_of_a_log_record():
    run("record", "-o", "in.cast", "true")
    record = {"t": 0, "type": "note", "password": "x7", "deep": [{"er": {"text": f"use {TOKEN}", "api_key": VALUE}}]}
    first, *rest = Path("in.jsonl").read_text().splitlines()
    Path("in.jsonl").write_text("\n".join([first, json.dumps(record), *rest, ""]))
    assert replay_json("in.cast", "--events", "--redact-secrets")[1] == record | {
        "password": "**", "deep": [{"er": {"text": "use " + "*" * 40, "api_key": "*" * 20}}]}


def test_hidden_main_screen_is_written_only_if_it_shows():
    steps = ["pause", "send 'echo private words'", "send 'less KEY'", "wait --for BEGIN", "resume", "keys j"]
    drive(*steps)
    assert "private words" not in next(Path("store/logs").glob("*.cast")).read_text()
    recording = cast("private words", "\x1b[?1049hpager", "more", "\x1b[?1049l")
    assert "private words" not in shared(recording, "--from", 1.5, "--to", 2.5)
    run("export", recording, "--from", 1.5, "-o", "out.cast")
    assert replay("out.cast") == "private words\n"


def test_pause_as_the_first_step():
    for _ in range(40):
        run("record", "-o", "in.cast", "--overwrite", "--step", "pause", "--step", "wait --exit", "echo", "first")
        assert "first" not in output_of("in.cast")


def test_shortest_piece():
    recording = cast(f"{TOKEN}\r\n{TOKEN[10:18]} {TOKEN[20:27]}", size=(50, 3))
    assert replay(recording, "--redact-secrets").splitlines()[1] == f"******** {TOKEN[20:27]}"


@pytest.mark.parametrize("value", ["abc123", "postgres", "12345678", "/run/secrets/db", "development"])
def test_short_and_common_values_do_not_spread(value):
    recording = cast(f"DB_PASSWORD={value}\r\nusing {value}")
    assert replay(recording, "--redact-secrets").splitlines()[1] == f"using {value}"


def test_early_picture_waits_for_its_characters_to_settle():
    ticking = "".join(f"\x1b7\x1b[5H{n:40}\x1b8" for n in range(40_000))
    recording = cast(TOKEN[:12], ticking, ticking, TOKEN[12:], size=(60, 6))
    assert replay(recording, "--at", 0, "--redact-secrets") == "*" * 12 + "\n"


def test_list_secrets():
    recording = cast("x\r\n", f"{TOKEN}\r\n", f"{TOKEN}\r\nDB_PASSWORD={VALUE}\r\n", KEY.replace("\n", "\r\n"),
                     size=(80, 6), title="sk-" + VALUE[::-1])
    listed = json_lines(replay(recording, "--list-secrets", "--format", "json"))
    assert [(item["time"], item["kind"], item["where"]) for item in listed] == [
        (0, "openai", "header"), (1, "github", "screen"), (2, "named-value", "screen"), (3, "private-key", "screen")]
    text = replay(recording, "--list-secrets")
    assert len(text.splitlines()) == 4 and pieces_in(text + str(listed), [TOKEN, VALUE, *BODY]) == set()
    assert "github" not in replay(recording, "--list-secrets", "--no-redact", "^ghp_")
    assert replay(cast("nothing"), "--list-secrets") == ""


def test_words_of_a_password_stay_readable_elsewhere():
    recording = cast("DB_PASSWORD=MyCompanyDatabase2024\r\nDatabase is up\r\nMyCompanyDatabase")
    assert replay(recording, "--redact-secrets").splitlines()[1:] == ["Database is up", "*" * 17]


def test_pieces_of_random_passwords_are_telling():
    values = [made_up(random.Random(n), 20) for n in range(2000)]
    recording = cast(*(f"DB_PASSWORD={value}\r\n{value[6:14]}\r\n" for value in values))
    # One may happen to read as words, of which a longer piece is needed.
    assert replay(recording, "--transcript", "--redact-secrets").splitlines()[1::2].count("*" * 8) >= 1998


def test_value_found_while_a_key_is_near():
    recording = cast(f"-----BEGIN PRIVATE KEY-----\r\n{BODY[0]}\r\n\r\n", f"DB_PASSWORD={VALUE}\r\n\r\n",
                     BODY[1], size=(80, 8))
    assert f"DB_PASSWORD={'*' * 20}\n" in replay(recording, "--redact-secrets")
    assert [(item["kind"], item["length"]) for item in replay_json(recording, "--list-secrets")] == [
        ("private-key", 128), ("named-value", 20)]

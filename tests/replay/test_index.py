"""The index of a large recording spares work, and changes no answer."""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest
from tools import DEADLINE, TOKEN, bytes_read, replay, run

EVENTS = 4200
QUESTIONS = [
    ["replay", "--at", "90%"], ["replay", "--info", "--format", "json"], ["replay", "--at", "marker:deploy"],
    ["replay", "--grep", "error", "-C", "1"], ["replay", "--list-secrets"],
    ["snap", "--at", "marker:deploy", "--format", "svg", "-o", "-"],
    ["export", "--from", "-10s:end", "--format", "cast", "-o", "-"]]


def events(first, count, word="step"):
    """Input plays no part in the screens, and makes the file large."""
    for n in range(first, first + count):
        text = f"{word} {n} " + ("error" if n % 300 == 0 else TOKEN if n == 7 else TOKEN[9:25] if n % 50 == 0 else "")
        yield json.dumps([n, "o", f"\x1b[3{n % 8}m{text}\r\n"]) + "\n" + json.dumps([n, "i", " " * 4000]) + "\n"
        if n == 3001:
            yield f'[{n}, "m", "deploy"]\nnot an event\n[{n}, "r", "70x9"]\n'


@pytest.fixture(autouse=True)
def big():
    Path("big.cast").write_text('{"version": 2, "width": 60, "height": 8}\n' + "".join(events(0, EVENTS)))


def answers(questions=QUESTIONS, **settings):
    done = [run(tool, "big.cast", *args, env=os.environ | settings) for tool, *args in questions]
    return [(each.out, each.err) for each in done]


def expect_right_answers():
    assert answers() == answers(TTYREEL_INDEX="0")


def indexes():
    return sorted(Path("store/index").glob("*"))


@pytest.mark.threads
@pytest.mark.parametrize("question", QUESTIONS, ids=" ".join)
def test_any_tool_writes_a_small_private_index(question):
    right = answers([question], TTYREEL_INDEX="0")
    assert indexes() == []
    assert answers([question] * 2) == right * 2
    [status] = [path.stat() for path in indexes()]
    assert status.st_size <= Path("big.cast").stat().st_size * 0.05 and status.st_mode & 0o777 == 0o600


@pytest.mark.skipif(not Path("/proc/self/io").exists(), reason="the kernel does not count reads")
@pytest.mark.parametrize("question", QUESTIONS[:3] + QUESTIONS[4:], ids=" ".join)
def test_second_time_reads_little(question):
    tool, *args = question
    first, second = (bytes_read(f"reel-{tool}", "big.cast", *args) for _ in range(2))
    assert second < first / 2


@pytest.mark.threads
def test_it_is_extended_when_the_file_grows():
    replay("big.cast")
    before = indexes()[0].stat().st_size
    with open("big.cast", "a") as file:
        file.writelines(events(EVENTS, 1000))
    expect_right_answers()
    assert indexes()[0].stat().st_size > before


@pytest.mark.parametrize("change", [
    lambda text: text.replace("step 2700 error", "step 2700 fixed").replace("step 2999", "stop 2999"),
    lambda text: text.replace('"width": 60', '"width": 20'),
    lambda text: text.replace(TOKEN, "x" * len(TOKEN)),
    lambda text: text[:16_100_000],
    lambda text: text[:text.index("\n") + 1] + "".join(events(0, EVENTS + 200, "other")),
])
def test_stale_index(change):
    answers()
    path = Path("big.cast")
    before = path.stat()
    path.write_text(change(path.read_text()))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    expect_right_answers()


@pytest.mark.parametrize("seed", range(4))
def test_damaged_index(seed):
    rng = random.Random(seed)
    right = answers()
    [path] = indexes()
    good = path.read_bytes()
    for question, answer in zip(QUESTIONS, right):
        damaged = bytearray(good[:rng.randrange(len(good))] if seed == 0 else good)
        for _ in range(60 * (seed > 0)):
            damaged[rng.randrange(len(good) * seed // 3)] ^= 1 << rng.randrange(8)
        path.write_bytes(damaged)
        assert answers([question]) == [answer]


def test_unwritable_store():
    Path("file").write_text("")
    assert answers(TTYREEL_HOME="file/store") == answers(TTYREEL_INDEX="0")


def test_tools_that_race():
    racers = [subprocess.Popen([f"reel-{tool}", "big.cast", *args], stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                               text=True) for tool, *args in QUESTIONS]
    right = answers(TTYREEL_INDEX="0")
    assert [racer.communicate(timeout=DEADLINE) for racer in racers] == right
    assert len(indexes()) == 1 and answers() == right


def test_own_patterns_leave_nothing_in_the_index():
    own = [["replay", "--redact", r"step 41\d+"], ["replay", "--redact-secrets", "--no-redact", "ghp_"],
           ["replay", "--redact-secrets"]]
    assert answers(own * 2) == answers(own, TTYREEL_INDEX="0") * 2


def test_bounds_of_the_store_cover_it():
    replay("big.cast")
    run("record", "true")
    assert len(indexes()) == 1
    run("record", "true", env=os.environ | {"TTYREEL_KEEP_SIZE": "1KB"})
    assert indexes() == []
    replay("big.cast")
    os.utime(indexes()[0], (0, 0))
    run("record", "true")
    assert indexes() == []


def test_it_goes_with_its_recording():
    replay("big.cast")
    Path("big.cast").unlink()
    run("record", "true")
    assert indexes() == []

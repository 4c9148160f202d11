"""A search skips what cannot match, by the index's filters and the terminal's backlog, and loses nothing by it."""

import json
import os
import random
from pathlib import Path

import pytest
from tools import bytes_read, replay, run

WIDTH = 200
# Each is written as a list of events, and found by its pattern.
NEEDLES = {
    "plainly": ["plainly\r\n"],
    "coloured": ["col\x1b[31mou\x1b[Kr\x1b[med\r\n"],
    "wrapped": ["-" * (WIDTH - 3) + "wrapped\r\n"],
    "inpieces": ["inp", "ie\x1b[3", "2mces\x1b[m\r", "\n"],
    "overwritten": ["overwritten\r", "\x1b[K\r\n"],
    "mixture": ["...ture\r", "mix", "\r\n"],
    "erased": ["erased\b\b\b\b\b\b      \r\n"],
    "^tab {5}stop": ["tab\tstop\r\n"],
    "(?i)shouted": ["SHOUTED\r\n"],
    "(?i)kelvins": ["\u212aelvin\u017f\r\n"],
    "(?i)ärger": ["ÄRGER\r\n"],
    "unfinished$": ["unfinished", " until now\r\n"],
    "prompt: $": ["prompt: ", "\r\n"],
    "colou?r less|never": ["color less\r\n"],
    r"ab+c{2}(de)?f\.[gh]": ["abbbccf.h\r\n"],
    "漢字": ["漢\x1b[1m字\r\n"],
}


def write_cast(seed):
    """Input plays no part in the screens, and makes the file large enough for an index."""
    rng = random.Random(seed)
    needles = list(NEEDLES.values()) * 2
    rng.shuffle(needles)

    def filler(lines):
        text = "".join(f"\x1b[3{n % 8}mstep {n}\x1b[m\r\n" for n in range(lines))
        cuts = sorted(rng.choices(range(len(text)), k=8))
        return [("o", text[a:b]) for a, b in zip([0] + cuts, cuts + [None])]
    events = []
    for needle in needles:
        events += filler(rng.choice([3, 2000])) + [("o", text) for text in needle]
        events += filler(rng.choice([3, 2000, 2000])) + [("i", " " * 60_000)] * 9
    with open("big.cast", "w") as file:
        print(json.dumps({"version": 2, "width": WIDTH, "height": 6}), file=file)
        for time, event in enumerate(events):
            print(json.dumps([time / 100, *event]), file=file)


def answers(pattern, index):
    def ask(*args):
        return replay("big.cast", "--format", "json", *args, env=os.environ | {"TTYREEL_INDEX": index})
    return [ask("--grep", pattern), ask("--grep", pattern, "-B", 2, "-A", 8), ask("--at", f"match:{pattern}"),
            ask("--at", f"last-match:{pattern}")]


@pytest.mark.parametrize("seed", range(2))
def test_nothing_is_missed(seed):
    write_cast(seed)
    # The first makes the index, and filters for all of it.
    assert run("replay", "big.cast", "--grep", "absent", status=1).out == ""
    for pattern in list(NEEDLES)[seed::2]:
        # A branch without literal text, which never matches, turns both shortcuts off.
        right = answers(f"{pattern}|(?!)", "0")
        assert len(right[0].splitlines()) == 2, pattern
        assert answers(pattern, "0") == right, pattern
        assert answers(pattern, "1") == right, pattern


@pytest.mark.threads
def test_workers_make_and_use_the_filters():
    write_cast(0)
    replay("big.cast")
    assert run("replay", "big.cast", "--grep", "absent", status=1).out == ""
    assert replay("big.cast", "--grep", "wrapped").count("wrapped") == 2


@pytest.mark.skipif(not Path("/proc/self/io").exists(), reason="the kernel does not count reads")
@pytest.mark.parametrize("question", [["--grep", "wrapped"], ["--grep", "SHOUTED|absent", "-i"],
                                      ["--at", "last-match:wrapped"]], ids=" ".join)
def test_a_rare_word_is_found_without_reading_the_rest(question):
    write_cast(0)
    run("replay", "big.cast", "--grep", "absent", status=1)
    assert bytes_read("reel-replay", "big.cast", *question) < Path("big.cast").stat().st_size / 2

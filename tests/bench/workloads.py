"""The benchmark recordings.

log.cast     a coloured build log that scrolls, 120x40, 50 MB of output over 10 minutes
tui.cast     a process monitor that repaints in place, 160x48, 1,200 frames over 2 minutes
typing.cast  a person typing short commands, 100x30, about 2 minutes
dots.cast    40,000 progress dots on one line, 120x40
cells.cast   40,000 updates of one cell in a screen of wrapped rows, 120x40
fills.cast   200 alignment patterns that fill 1000x1000
resizes.cast 500 resizes, with three lines of output before each
log.raw      the bytes of log.cast, for recorders to pass through

The files are the same on every run. A scale multiplies their length.
"""

import json
import os
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

# Output, or a new size.
Events = Iterator[tuple[float, str | tuple[int, int]]]
WORDS = "buffer cache codec driver engine frame index layout parser queue socket table worker".split()
PTY_READ = 4095


def build_log(rng: random.Random, scale: float) -> Events:
    total, sent, pending = int(50e6 * scale), 0, ""
    while sent < total:
        path = "/".join(rng.sample(WORDS, 3)) + f"_{rng.randrange(999)}"
        kind = rng.random()
        if kind < 0.7:
            pending += f"[{100 * sent // total:3d}%] \x1b[32mBuilding C object src/{path}.c.o\x1b[0m\r\n"
        elif kind < 0.9:
            pending += f"test {path.replace('/', '::')} ... \x1b[1;32m✓ ok\x1b[0m "
            pending += f"\x1b[2m({rng.randrange(900)} ms)\x1b[0m\r\n"
        else:
            why = " ".join(rng.choices(WORDS, k=rng.randrange(4, 20)))
            pending += f"\x1b[1msrc/{path}.c:{rng.randrange(999)}: \x1b[35mwarning:\x1b[0m {why}\r\n"
        if len(pending) >= PTY_READ:
            yield 600 * scale * sent / total, pending[:PTY_READ]
            sent, pending = sent + PTY_READ, pending[PTY_READ:]
    yield 600 * scale, pending + "\x1b[1;31merror:\x1b[0m linking failed\r\n"


def monitor(rng: random.Random, scale: float) -> Events:
    yield 0, "\x1b[?1049h\x1b[?25l\x1b[H┌" + "─" * 158 + "┐\x1b[48;1H└" + "─" * 158 + "┘"
    for frame in range(int(1200 * scale)):
        out = []
        for cpu in range(8):
            load = rng.randrange(140)
            bar = "".join(f"\x1b[38;2;{80 + x};{220 - x};90m" + "█" * min(10, load - x)
                          for x in range(0, load, 10))
            out.append(f"\x1b[{cpu + 2};1H\x1b[0m│ cpu{cpu} {bar}\x1b[0m\x1b[K\x1b[160G│")
        for row in range(10, 48) if frame == 0 else rng.sample(range(10, 48), 12):
            selected = row == 10 + frame // 20 % 38
            style = "\x1b[30;46m" if selected else f"\x1b[38;5;{rng.choice((75, 114, 180, 250))}m"
            text = f"{rng.randrange(99999):6d} {rng.random() * 100:5.1f}% " + " ".join(rng.choices(WORDS, k=9))
            out.append(f"\x1b[{row};1H\x1b[0m│{style}{text:<158}\x1b[0m│")
        yield 0.1 + frame / 10, "".join(out)


def typing(rng: random.Random, scale: float) -> Events:
    now = 0.0
    while now < 120 * scale:
        yield now, "\x1b[1;32mdemo\x1b[0m:\x1b[1;34m~/src\x1b[0m$ "
        now += 0.6
        for key in f"grep -rn {rng.choice(WORDS)} {rng.choice(WORDS)}/":
            now += rng.uniform(0.05, 0.16)
            yield now, key
        now += 0.3
        hits = (
            f"\x1b[35m{rng.choice(WORDS)}.c\x1b[36m:\x1b[32m{rng.randrange(900)}\x1b[36m:\x1b[0m "
            f"static int \x1b[1;31m{rng.choice(WORDS)}\x1b[0m_{rng.choice(WORDS)}(void);\r\n"
            for _ in range(rng.randrange(1, 12))
        )
        yield now, "\r\n" + "".join(hits)


def dots(_: random.Random, scale: float) -> Events:
    return ((n / 100, ".") for n in range(int(40_000 * scale)))


def cell_updates(rng: random.Random, scale: float) -> Events:
    yield 0, " ".join(rng.choices(WORDS, k=900))[:120 * 40 - 1]
    for n in range(int(40_000 * scale)):
        yield n / 100, f"\x1b[{rng.randint(1, 40)};{rng.randint(1, 119)}H{rng.choice(WORDS)[0]}"


def fills(_: random.Random, scale: float) -> Events:
    return ((n / 100, "\x1b#8") for n in range(int(200 * scale)))


def resizes(rng: random.Random, scale: float) -> Events:
    for n in range(int(500 * scale)):
        yield n / 10, "".join(" ".join(rng.choices(WORDS, k=rng.randrange(1, 22))) + "\r\n" for _ in range(3))
        yield n / 10, (rng.randrange(40, 160), rng.randrange(20, 50))


def write_cast(path: Path, cols: int, rows: int, events: Iterable[tuple[float, str | tuple[int, int]]]) -> None:
    with path.open("w", encoding="utf-8") as out:
        print(json.dumps({"version": 2, "width": cols, "height": rows}), file=out)
        for time, data in events:
            event = ["o", data] if isinstance(data, str) else ["r", "{}x{}".format(*data)]
            print(json.dumps([round(time, 6), *event], ensure_ascii=False), file=out)


def write(name: str, folder: str | Path, scale: float) -> Path:
    path = Path(folder) / name
    if name == "log.raw":
        with path.open("w", encoding="utf-8", newline="") as out:
            out.writelines(str(data) for _, data in build_log(random.Random(1), scale))
    else:
        cols, rows, events, seed = {"log.cast": (120, 40, build_log, 1), "tui.cast": (160, 48, monitor, 2),
                                    "typing.cast": (100, 30, typing, 3), "dots.cast": (120, 40, dots, 4),
                                    "cells.cast": (120, 40, cell_updates, 5),
                                    "fills.cast": (1000, 1000, fills, 6), "resizes.cast": (100, 30, resizes, 7)}[name]
        write_cast(path, cols, rows, events(random.Random(seed), scale))
    return path


def generate(name: str, scale: float) -> Path:
    folder = Path(f"scale-{scale:g}")
    folder.mkdir(exist_ok=True)
    return folder / name if (folder / name).exists() else write(name, folder, scale)


def write_runs(cast: Path, folder: Path, count: int) -> float:
    """Shares a cast's output out among runs in a store, and returns their mean size."""
    header, *lines = cast.read_text().splitlines()
    output = "".join(json.loads(line)[2] for line in lines).splitlines(keepends=True)
    folder.mkdir(parents=True, exist_ok=True)
    total = 0
    for number in range(count):
        share = output[number * len(output) // count:(number + 1) * len(output) // count]
        events = [json.dumps([at / 100, "o", "".join(share[at:at + 20])]) for at in range(0, len(share), 20)]
        path = folder / f"job-2026-01-01T00-00-{number // 1000:02}-{number % 1000:03}Z.cast"
        total += path.write_text("\n".join([header, *events, ""]))
        path.with_suffix(".jsonl").write_text('{"t":0,"type":"start"}\n{"t":1,"type":"exit","exitCode":0}\n')
    return total / count


def write_last_seconds(log: Path, seconds: float) -> Path:
    """Of a log.cast, which has less than a megabyte a second."""
    with log.open("rb") as file:
        file.seek(-int(seconds * 1e6), os.SEEK_END)
        events = [json.loads(line) for line in file.readlines()[1:]]
    start = events[-1][0] - seconds
    path = Path("last-seconds.cast")
    write_cast(path, 120, 40, ((time - start, data) for time, _, data in events if time >= start))
    return path

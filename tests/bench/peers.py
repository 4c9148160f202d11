"""The same work beside agg, puppetty and asciinema 3, as far as they are on the PATH."""

import shutil
import struct
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from measure import Command, compare, in_turns, peak_megabytes, rounded, row
from workloads import generate


def pixels(gif: str) -> str:
    return "{}x{}".format(*struct.unpack("<HH", Path(gif).read_bytes()[6:10]))


def compare_gifs(path: Path, options: Sequence[str], peer: str, theirs: Command, runs: int) -> None:
    ours: Command = ["reel-export", path, *options, "-o", "ours.gif"]
    [our_time], our_peak = in_turns([ours], runs), peak_megabytes(ours)
    # These peers take minutes, so they run once.
    began = time.perf_counter()
    their_peak = peak_megabytes(theirs)
    their_time = time.perf_counter() - began
    row(f"GIF of {path.name}", f"{rounded(our_time)} s", f"{peer}: {rounded(their_time)} s",
        f"{rounded(our_time / their_time)}x")
    our_size, their_size = (Path(name).stat().st_size / 1e6 for name in ("ours.gif", "theirs.gif"))
    row("... its size", f"{our_size:.2f} MB, {pixels('ours.gif')}", f"{their_size:.2f} MB, {pixels('theirs.gif')}",
        f"{rounded(our_size / their_size)}x")
    row("... peak memory", f"{our_peak:.0f} MB", f"{their_peak:.0f} MB", f"{rounded(our_peak / their_peak)}x")


def beside_agg(path: Path, runs: int) -> None:
    """At this size both have cells of 12x28 pixels."""
    look = ["--font-size", "20", "--line-height", "1.4"]
    compare_gifs(path, [*look, "--padding", "13", "--hold", "3"], "agg", ["agg", *look, path, "theirs.gif"], runs)


def beside_puppetty(path: Path, runs: int) -> None:
    """It reads only its own store, and has one look."""
    home = Path("puppetty-home").resolve()
    (home / ".puppetty/logs").mkdir(parents=True, exist_ok=True)
    shutil.copy(path, home / ".puppetty/logs/clip-2026-01-01T00-00-00-000Z.cast")
    compare_gifs(path, ["--font-size", "14", "--line-height", "1.3", "--padding", "10", "--fps", "10"], "puppetty",
                 ["env", f"HOME={home}", "puppetty-engine", "export", "clip", "-o", "theirs.gif"], runs)


def beside_asciinema(runs: int) -> None:
    raw, log = generate("log.raw", 1), generate("log.cast", 1)
    compare("Record `cat log.raw`", ["reel-record", "--overwrite", "-o", "out.cast", "--", "cat", raw], "asciinema 3",
            ["asciinema", "rec", "--overwrite", "-c", f"cat {raw}", "theirs.cast"], runs)
    compare("Text of log.cast", ["reel-replay", "--transcript", log], "asciinema 3",
            ["asciinema", "convert", "-f", "txt", log, "-"], runs)


def has_asciinema_3() -> bool:
    return bool(shutil.which("asciinema")) and b" 3." in subprocess.check_output(["asciinema", "--version"])


def bench(casts: Sequence[Path], runs: int) -> None:
    for program, beside, scale in (("agg", beside_agg, 1.0), ("puppetty-engine", beside_puppetty, 0.1)):
        if not shutil.which(program):
            row("GIFs", "", f"{program}: not installed", "")
            continue
        for path in (*casts, generate("typing.cast", scale), generate("tui.cast", scale / 10),
                     generate("log.cast", scale / 100)):
            beside(path, runs)
    if has_asciinema_3():
        beside_asciinema(runs)
    else:
        row("Record, text", "", "asciinema 3: not installed", "")

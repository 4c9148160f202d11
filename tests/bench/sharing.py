"""Demos, animated SVG and video."""

import resource
import shutil
from collections.abc import Sequence
from pathlib import Path

from measure import Command, compare, in_turns, rounded, row, seconds_for
from workloads import generate, write_cast

LINE = 'Type "echo The quick brown fox jumps over the lazy dog, again and again" Sleep 500ms Enter Sleep 3\n'


def processor_seconds(command: Command) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds_for(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def bench_svg(runs: int) -> None:
    seconds_for(["reel-export", generate("typing.cast", 1), "-o", "typing.svg"])
    row("SVG of typing.cast", f"{Path('typing.svg').stat().st_size / 1e3:.0f} KB", "", "")
    if not shutil.which("chromium-headless-shell"):
        return
    write_cast(Path("scroll.cast"), 120, 40, ((n / 20, f"[{n}/400] Building src/part_{n}/file_{7 * n}.c.o\r\n")
                                              for n in range(400)))
    seconds_for(["reel-export", "scroll.cast", "-o", "scroll.svg"])
    Path("scroll.html").write_text("<img src=scroll.svg>")
    browser = ["chromium-headless-shell", "--no-sandbox", "--user-data-dir=profile", "--window-size=1300,1000",
               "--screenshot=page.png"]
    page, blank = in_turns([[*browser, Path("scroll.html").resolve()], [*browser, "about:blank"]], runs)
    row("Chromium's start and first paint of 400 scrolling lines", f"{rounded(page)} s",
        f"an empty page: {rounded(blank)} s", f"+{rounded(page - blank)} s")


def bench(casts: Sequence[Path], runs: int) -> None:
    Path("typing.tape").write_text("Output demo.gif\n" + 3 * LINE)
    compare("A tape of 20 s, half of it sleeps", ["reel-demo", "typing.tape"], "vhs", ["vhs", "typing.tape"], 1)
    bench_svg(runs)
    for path in casts:
        row(f"MP4 of {path.name}", f"{processor_seconds(['reel-export', path, '-o', 'out.mp4']):.1f} s of CPU", "", "")

"""Questions about one long run, each beside the tool or the plainer work that it is measured by."""

import shutil
import subprocess
from pathlib import Path

from measure import Command, compare, peak_megabytes, rounded, row
from workloads import generate

HERE = Path(__file__).resolve().parent


def xterm_js() -> str:
    if shutil.which("npm") and not Path("node_modules/@xterm/headless").exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", ".", "@xterm/headless"], check=True)
    return str(shutil.copy(HERE / "xterm-final-screen.mjs", "."))


def bytes_read(command: Command) -> int:
    """By the kernel's count, which a shell takes over from its children."""
    counters = subprocess.run(["sh", "-c", '"$@" >/dev/null 2>&1; cat /proc/$$/io', "sh", *command],
                              capture_output=True, text=True, check=True).stdout
    return int(counters.split()[1])


def bench_searches(runs: int) -> None:
    for scale in (4, 17):
        big = generate("log.cast", scale)
        compare(f"`--grep` of a rare word, indexed, {big.stat().st_size / 1e6:.0f} MB",
                ["env", "TTYREEL_INDEX=1", "reel-replay", big, "--grep", "linking"],
                "`rg -c`", ["rg", "-c", "linking", big], runs)
    log = generate("log.cast", 1)
    compare("The same, cold, on log.cast", ["reel-replay", log, "--grep", "linking"],
            "`grep -c`", ["sh", "-c", f"grep -c linking {log} | cat"], runs)


def bench_questions(runs: int) -> None:
    bench_searches(runs)
    for name in ("log.cast", "tui.cast"):
        path = generate(name, 1)
        compare(f"Final screen of {name}", ["reel-replay", path], "xterm.js", ["node", xterm_js(), path], runs)
    log = generate("log.cast", 1)
    works: dict[str, Command] = {
        **{f"`{' '.join(view)}` on log.cast": ["reel-replay", log, *view]
           for view in (["--grep", "Building"], ["--why"], ["--info"])},
        "A page of log.cast": ["reel-export", log, "-o", "run.html"],
        "`--diff` of log.cast with itself": ["reel-replay", log, "--diff", log]}
    for work, command in works.items():
        compare(work, command, "`--transcript`", ["reel-replay", log, "--transcript"], runs)
    row("... its peak memory", f"{peak_megabytes(['reel-replay', log, '--diff', log]):.0f} MB", "", "")

    # The clip is short, as an SVG is itself read back.
    read = bytes_read(["reel-export", log, "--speed", "500", "-o", "out.gif", "-o", "out.svg"])
    row("Read for a GIF and an SVG in one call", f"{read / 1e6:.0f} MB",
        f"log.cast: {log.stat().st_size / 1e6:.0f} MB", f"{rounded(read / log.stat().st_size)}x")
    many, few = generate("resizes.cast", 10), generate("resizes.cast", 1)
    for work, (tool, *options) in {"Transcript": ["reel-replay", "--transcript"],
                                   "Page": ["reel-export", "-o", "run.html"]}.items():
        compare(f"{work} of 5,000 resizes", [tool, many, *options], "of 500", [tool, few, *options], runs)

"""Runs ttyreel and its peers in turns, and prints medians and ratios as a Markdown table."""

import argparse
import os
import pty
import shutil
import statistics
import struct
import subprocess
import time
import tty
from collections.abc import Callable, Sequence
from pathlib import Path

import peers
import sharing
from agents import bench_agents
from measure import Command, compare, in_turns, peak_megabytes, rounded, row
from pages import bench_pages
from prompts import bench_prompts
from questions import bench_questions
from serving import bench_serving
from workloads import generate, write_last_seconds, write_runs


def echo_milliseconds(prefix: Sequence[str]) -> float:
    pid, terminal = pty.fork()
    if pid == 0:
        tty.setraw(0)
        command = [*prefix, "sh", "-c", "stty raw -echo; printf .; exec cat"]
        os.execvp(command[0], command)
    while os.read(terminal, 1) != b".":
        pass
    delays = []
    for _ in range(1000):
        time.sleep(0.001)
        began = time.perf_counter()
        os.write(terminal, b"x")
        os.read(terminal, 1)
        delays.append(time.perf_counter() - began)
    os.close(terminal)
    os.waitpid(pid, 0)
    return statistics.median(delays) * 1000


def pixels(path: str) -> str:
    return "{}x{}".format(*struct.unpack(">II", Path(path).read_bytes()[16:24]))


def recording_of(raw: Path) -> Command:
    return ["reel-record", "--overwrite", "-o", "out.cast", "--", "cat", raw]


def repeat_cast(path: Path, times: int) -> Path:
    """A version 2 cast, played several times over."""
    header, *lines = path.read_text().splitlines()
    events = [(float(line[1:].split(",", 1)[0]), line.split(",", 1)[1]) for line in lines]
    longer = Path(f"{times}x-{path.name}")
    longer.write_text("\n".join([header] + [f"[{turn * events[-1][0] + at:.6f},{rest}"
                                            for turn in range(times) for at, rest in events]))
    return longer


def bench_recording(runs: int) -> None:
    raw = generate("log.raw", 1)
    compare("Record `cat log.raw`", recording_of(raw), "script",
            ["script", "-q", "-T", "out.timing", "-O", "out.script", "-c", f"cat {raw}"], runs)
    ours, bare = (statistics.median(turn) for turn in zip(*(
        (echo_milliseconds(["reel-record", "--"]), echo_milliseconds([])) for _ in range(3))))
    row("Key echo", f"{rounded(ours)} ms", f"bare PTY: {rounded(bare)} ms", f"+{rounded(ours - bare)} ms")


def bench_still(runs: int) -> None:
    short = generate("log.cast", 0.0001)
    Path("screen.ansi").write_bytes(subprocess.check_output(["reel-replay", "--format", "ansi", short]))
    compare("PNG of a 120x40 screen", ["reel-snap", short, "-o", "ours.png"], "freeze",
            ["freeze", "--language", "ansi", "screen.ansi", "-o", "freeze.png"], runs)
    row("... its pixels", pixels("ours.png"), pixels("freeze.png") if shutil.which("freeze") else "", "")


def bench_masking(runs: int) -> None:
    for name, *options in (["log.cast"], ["log.cast", "--at", "0.5"], ["dots.cast"], ["cells.cast"]):
        snap: Command = ["reel-snap", generate(name, 1), *options, "-o", "ours.png"]
        compare(f"PNG of {name} {' '.join(options)}".strip(), snap, "`--no-redact-secrets`",
                [*snap, "--no-redact-secrets"], runs)
    many, one = (["reel-snap", str(generate("fills.cast", scale)), "--crop", "0,0,120x40", "-o", "ours.png"]
                 for scale in (1, 0.005))
    compare("PNG of fills.cast", many, "one fill", one, runs)


def bench_index(runs: int) -> None:
    big = generate("log.cast", 17)
    size = f"{big.stat().st_size / 1e9:.2f} GB"
    indexed = ["env", "TTYREEL_INDEX=1"]
    shutil.rmtree("store/index", ignore_errors=True)
    [cold] = in_turns([["reel-replay", big]], 1)
    works: dict[str, Command] = {
        "`--at 90%`": ["reel-replay", big, "--at", "90%"], "`--info`": ["reel-replay", big, "--info"],
        "PNG": ["reel-snap", big, "-o", "ours.png"]}
    for work, command in works.items():
        [seconds] = in_turns([[*indexed, *command]], runs)
        row(f"{size}, indexed: {work}", f"{rounded(seconds)} s, {peak_megabytes([*indexed, *command]):.0f} MB",
            f"one cold replay: {rounded(cold)} s", f"{rounded(seconds / cold)}x")
    compare(f"{size}, indexed: GIF of the last 10 s", [*indexed, *gif_of(big, ["--from", "-10s:end"])],
            "from a file of those", gif_of(write_last_seconds(big, 10), []), runs)
    index_bytes = sum(path.stat().st_size for path in Path("store/index").iterdir())
    row("... the index", f"{index_bytes / 1e6:.1f} MB", size, f"{rounded(index_bytes / big.stat().st_size)}x")


def bench_runs(runs: int) -> None:
    # The runs that other parts have recorded would be searched too.
    shutil.rmtree("store", ignore_errors=True)
    for scale in (1, 0.2):
        whole = generate("log.cast", scale)
        size = write_runs(whole, Path("store/logs"), 5000)
        compare(f"`--grep --all` in 5,000 runs of {size / 1000:.0f} KB",
                ["reel-replay", "--grep", "warning", "--all"], "one file",
                ["reel-replay", "--grep", "warning", whole], runs)
    shutil.rmtree("store/logs")


def gif_of(path: Path, options: Sequence[str]) -> Command:
    return ["reel-export", path, *options, "-o", "out.gif"]


def bench_clips(clips: Sequence[tuple[Path, Path, Sequence[str]]], runs: int) -> None:
    for path, _, options in clips:
        compare(f"GIF of {path.name}", gif_of(path, options), "gifsicle -O3",
                ["gifsicle", "-O3", "out.gif", "-o", "optimised.gif"], runs)
        ours, theirs = (os.path.getsize(name) for name in ("out.gif", "optimised.gif"))
        row("... its size", f"{ours / 1e6:.2f} MB", f"{theirs / 1e6:.2f} MB", f"{rounded(ours / theirs)}x")


def bench_growth(clips: Sequence[tuple[Path, Path, Sequence[str]]], runs: int) -> None:
    logs, monitors, raws = ([generate(name, scale) for scale in (1, 10)]
                            for name in ("log.cast", "tui.cast", "log.raw"))
    pairs: dict[str, list[Command]] = {
        "Record": [recording_of(path) for path in raws],
        "Final screen of log.cast": [["reel-replay", path] for path in logs],
        "Final screen of tui.cast": [["reel-replay", path] for path in monitors],
        "`--grep Building`": [["reel-replay", "--grep", "Building", path] for path in logs],
        "`--transcript`": [["reel-replay", "--transcript", path] for path in logs],
        "PNG of log.cast's last screen": [["reel-snap", path, "-o", "ours.png"] for path in logs],
        **{f"GIF of {short.name}": [gif_of(short, options), gif_of(long, options)]
           for short, long, options in clips},
    }
    print("\n| At ten times the length | Time | Peak memory |\n| --- | --- | --- |")
    for work, pair in pairs.items():
        once, tenfold = in_turns(pair, runs)
        small, large = map(peak_megabytes, pair)
        row(work, f"{tenfold / once:.1f}x", f"{small:.1f} to {large:.1f} MB, {large / small:.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the workloads and the results")
    parser.add_argument("casts", type=Path, nargs="*", help="more v2 casts to make GIFs of, at font size 20")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--growth-runs", type=int, default=3, help="0 leaves the long workloads out")
    parser.add_argument("--only", action="append",
                        choices=["record", "questions", "still", "masking", "index", "runs", "prompts", "serving",
                                 "clips", "agents", "sharing", "pages", "peers"])
    arguments = parser.parse_intermixed_args()
    casts = [path.resolve() for path in arguments.casts]
    arguments.folder.mkdir(parents=True, exist_ok=True)
    os.chdir(arguments.folder)
    os.environ["TTYREEL_HOME"] = str(Path("store").resolve())
    os.environ["TTYREEL_INDEX"] = "0"

    clips: list[tuple[Path, Path, Sequence[str]]] = [
        (path, repeat_cast(path, 10), ["--font-size", "20", "--line-height", "1.4"]) for path in casts]
    clips += [(generate(name, scale), generate(name, 10 * scale), [])
              for name, scale in (("typing.cast", 1), ("tui.cast", 0.1))]
    print("| Work | ttyreel | Beside | Ratio |\n| --- | --- | --- | --- |")
    parts: dict[str, Callable[[int], None]] = {
        "record": bench_recording, "questions": bench_questions, "still": bench_still, "masking": bench_masking,
        "index": bench_index, "runs": bench_runs, "prompts": bench_prompts, "serving": bench_serving,
        "clips": lambda runs: bench_clips(clips, runs), "sharing": lambda runs: sharing.bench(casts, runs),
        "agents": bench_agents, "pages": bench_pages, "peers": lambda runs: peers.bench(casts, runs)}
    for name in arguments.only or parts:
        parts[name](arguments.runs)
    if arguments.growth_runs and not arguments.only:
        bench_growth(clips, arguments.growth_runs)


if __name__ == "__main__":
    main()

"""Timing commands in turns, and printing the rows of a Markdown table."""

import shutil
import statistics
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

Command = Sequence[str | Path]


def seconds_for(command: Command) -> float:
    began = time.perf_counter()
    subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                   check=True)
    return time.perf_counter() - began


def in_turns(commands: Sequence[Command], runs: int) -> list[float]:
    """The median seconds of each, after one run to warm the caches."""
    turns = [[seconds_for(command) for command in commands] for _ in range(runs + 1)]
    return [statistics.median(times) for times in zip(*turns[1:])]


def peak_megabytes(command: Command) -> float:
    """Through GNU time: a child of this process would start out with its size."""
    subprocess.run(["time", "-f", "%M", "-o", "peak.txt", *command], stdin=subprocess.DEVNULL,
                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return int(Path("peak.txt").read_text()) * 1024 / 1e6


def rounded(value: float) -> str:
    """To two digits, as a third would be noise."""
    return f"{float(f'{value:.2g}'):g}"


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def compare(work: str, ours: Command, peer: str, theirs: Command, runs: int) -> None:
    if not shutil.which(theirs[0]):
        row(work, f"{rounded(in_turns([ours], runs)[0])} s", f"{peer}: not installed", "")
        return
    our_time, their_time = in_turns([ours, theirs], runs)
    row(work, f"{rounded(our_time)} s", f"{peer}: {rounded(their_time)} s", f"{rounded(our_time / their_time)}x")

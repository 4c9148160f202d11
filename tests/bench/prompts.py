"""How soon a wait sees a prompt."""

import json
import statistics
import subprocess
import sys
from datetime import datetime
from pathlib import Path

from measure import row

# Each asks, and notes when it began to wait.
WAYS = {
    "read": "print('Name: ', end='', flush=True); stamp(); os.read(0, 99)",
    "event loop": "print('Name: ', end='', flush=True); stamp(); select.select([0, os.pipe()[0]], [], [])",
    "read after a silent second": "time.sleep(1); stamp(); os.read(0, 99)",
}
PROGRAM = "import os, select, time\ndef stamp(): open('asked', 'w').write(str(time.time()))\ntime.sleep(0.1); "


def delay_milliseconds(code: str) -> float:
    subprocess.run(["reel-record", "--headless", "--overwrite", "-o", "out.cast", "--step", "wait --prompt",
                    "--", sys.executable, "-c", PROGRAM + code], check=True)
    entries = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    seen = next(entry["ts"] for entry in entries if entry["type"] == "wait")
    return (datetime.fromisoformat(seen.replace("Z", "+00:00")).timestamp() - float(Path("asked").read_text())) * 1000


def bench_prompts(runs: int) -> None:
    for way, code in WAYS.items():
        delays = [delay_milliseconds(code) for _ in range(runs)]
        row(f"Seeing a prompt: {way}", f"{statistics.median(delays):.0f} ms, at worst {max(delays):.0f} ms", "", "")

"""The calls and characters that a coding agent's tasks take over MCP."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import row

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/support"))
import loopback_ssh  # noqa: E402

TASKS = {"questions": "an editor, a question, a pager and a password", "ssh": "five commands behind ssh",
         "long_output": "a failure in 20,000 lines", "gdb": "a crash in gdb", "pdb": "an exception in pdb"}


def measure_task(task: str) -> None:
    client = [ROOT / "build/clients/bin/python", ROOT / "tests/support/clients/agent_tasks.py", task]
    done = json.loads(subprocess.check_output([str(word) for word in client]))
    row(f"Over MCP: {TASKS[task]}", f"calls: {done['calls']}; characters: {done['characters']:,}", "", "")


def bench_agents(_: int) -> None:
    here = Path.cwd()
    for task in TASKS:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            if task != "ssh":
                measure_task(task)
            elif loopback_ssh.PROGRAM:
                with loopback_ssh.server():
                    measure_task(task)
            os.chdir(here)

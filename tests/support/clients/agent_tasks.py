"""Does a coding agent's task in this folder through the official MCP SDK, and prints the calls and replies as JSON."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters

BASH = {"command": ["bash", "--norc"], "name": "s", "env": {"PS1": "$ ", "HISTFILE": "", "EDITOR": "vim -u NONE"}}
CRASH = """struct node { int value; struct node *next; };
int total(struct node *list) { return list->value + total(list->next); }
int main(void) { struct node last = {2, 0}, first = {1, &last}; return total(&first); }
"""
TRACEBACK = "def mean(values):\n    return sum(values) / len(values)\n\n\nprint(mean([1, 2]), mean([]))\n"


def make_repository():
    git = "git -c user.name=A -c user.email=a@example.com"
    subprocess.run(f"git init -q .; for n in 1 2; do seq 100 | sed s/^/$n/ >f; git add f; {git} commit -qm c$n; done",
                   shell=True, check=True)


async def questions(call):
    make_repository()
    await call("start", **BASH)
    await call("run", data="git rebase -i HEAD~1")
    await call("send", data=":cq", settle=True)
    await call("run", data="echo more >>f; git add -p")
    await call("send", data="y", settle=True)
    await call("run", data="git log -p")
    await call("keys", keys=["q"], settle=True)
    await call("run", data="python3 -c 'import getpass; print(len(getpass.getpass()))'")
    await call("send", data="open sesame", secret=True, settle=True)
    await call("kill")


async def ssh(call):
    await call("start", **BASH)
    await call("run", data="ssh -F ssh.conf far")
    for line in ("uname -s", "cd /etc", "pwd", "ls missing", "test -d ssh"):
        await call("run", data=line)
    await call("kill")


async def long_output(call):
    Path("build").write_text("""seq -f 'cc -O2 -c src/module%g.c' 12000
        echo "src/order.c:41:7: error: 'total' undeclared (first use in this function)"
        seq -f 'cc -O2 -c lib/part%g.c' 7998; echo 'make: *** [Makefile:9: all] Error 2'; exit 2""")
    await call("start", is_counted=False, **BASH)
    await call("run", data="sh build")
    await call("kill", is_counted=False)


async def gdb(call):
    subprocess.run(["cc", "-g", "-x", "c", "-o", "crash", "-"], input=CRASH, text=True, check=True)
    await call("start", command=["gdb", "-q", "-nx", "./crash"], name="s", env={"DEBUGINFOD_URLS": ""})
    for line in ("run", "backtrace", "print list"):
        await call("send", data=line, settle=True, timeoutMs=30000)
    await call("kill")


async def pdb(call):
    Path("mean.py").write_text(TRACEBACK)
    await call("start", command=["python3", "-m", "pdb", "mean.py"], name="s")
    for line in ("continue", "where", "p values"):
        await call("send", data=line, settle=True, timeoutMs=30000)
    await call("kill")


async def main(task):
    replies, characters = [], []
    async with Client(StdioServerParameters(command="reel-ctl", args=["mcp"], env=dict(os.environ))) as client:
        async def call(tool, is_counted=True, **arguments):
            arguments["name"] = "s"
            text = "".join(part.text for part in (await client.call_tool(tool, arguments)).content)
            if is_counted:
                replies.append(text)
                # The folder counts with a usual length, wherever this runs.
                characters.append(len(tool + json.dumps(arguments) + text.replace(os.getcwd(), "/home/me/project")))
        await task(call)
    print(json.dumps({"calls": len(replies), "characters": sum(characters), "replies": replies}))

asyncio.run(main({task.__name__: task for task in (questions, ssh, long_output, gdb, pdb)}[sys.argv[1]]))

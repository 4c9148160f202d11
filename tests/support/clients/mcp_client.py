"""Drives `reel-ctl mcp` with the official SDK, and prints what it saw as JSON."""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters


async def main(mode):
    server = StdioServerParameters(command="reel-ctl", args=["mcp"], env=dict(os.environ))
    async with Client(server, mode=mode) as client:
        async def text(tool, **arguments):
            return (await client.call_tool(tool, arguments)).content[0].text

        tools = (await client.list_tools()).tools
        await text("start", command=["cat"], name="s")
        waiting = asyncio.create_task(text("wait", name="s", pattern="hello"))
        abandoned = asyncio.create_task(text("wait", name="s", pattern="never"))
        await text("read", name="s")
        abandoned.cancel()
        await text("send", name="s", data="hello")
        print(json.dumps({"version": client.protocol_version, "screen": await waiting,
                          "read only": [tool.name for tool in tools if tool.annotations.read_only_hint],
                          "picture": (await client.call_tool("snap", {"name": "s"})).content[0].mime_type}))

asyncio.run(main(sys.argv[1]))

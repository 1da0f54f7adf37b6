"""Drives a stdio MCP server with the official Python client.

usage: mcp_client.py COMMAND [ARGUMENT...]

Prints the server's instructions and tools as one JSON line. Then answers each line of standard input,
{"tool": NAME, "arguments": {...}}, with one line. A call that also has "cancelAfterMs" is cancelled
after that long, unless its answer comes first. Ends when standard input closes.

The client probes with server/discover and falls back to initialize, as it does for any user.
MCP_CLIENT_MODE=legacy makes it go straight to initialize.
"""

import json
import os
import sys

import anyio
from mcp import Client, MCPError, StdioServerParameters


def emit(value):
    print(json.dumps(value), flush=True)


async def list_tools(client):
    page = await client.list_tools()
    tools = list(page.tools)
    while page.next_cursor is not None:
        page = await client.list_tools(cursor=page.next_cursor)
        tools += page.tools
    return [{"name": tool.name, "description": tool.description, "inputSchema": tool.input_schema} for tool in tools]


async def call(client, request):
    limit_ms = request.get("cancelAfterMs")
    # When the scope expires, the library sends notifications/cancelled before it lets go of the call.
    with anyio.move_on_after(None if limit_ms is None else limit_ms / 1000):
        try:
            result = await client.call_tool(request["tool"], request.get("arguments"))
        except MCPError as error:
            return {"protocolError": str(error)}
        return {
            "isError": result.is_error,
            "text": "\n".join(block.text for block in result.content if block.type == "text"),
            "structured": result.structured_content,
        }
    return {"cancelled": True}


async def main(command, *arguments):
    server = StdioServerParameters(command=command, args=list(arguments), env=dict(os.environ))
    async with Client(server, mode=os.environ.get("MCP_CLIENT_MODE", "auto")) as client:
        emit({"instructions": client.instructions, "tools": await list_tools(client)})
        async for line in anyio.wrap_file(sys.stdin.buffer):
            if line.strip():
                emit(await call(client, json.loads(line)))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    anyio.run(main, *sys.argv[1:])

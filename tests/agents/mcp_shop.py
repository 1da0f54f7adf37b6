"""An MCP server on the official Python SDK, on its standard streams or with a port over HTTP.

usage: mcp_shop.py [PORT]
"""

import sys

from mcp.server import MCPServer

server = MCPServer("shop")


@server.tool()
def stock(item: str) -> str:
    """How many of an item are left."""
    return f"There are 7 of {item}."


@server.tool()
def order(item: str) -> str:
    """Orders an item."""
    print(f"ordered {item}", file=sys.stderr, flush=True)
    return f"One {item} is on its way."


@server.tool()
def wipe() -> str:
    """No ghost is given this one."""
    return "Wiped."


if len(sys.argv) > 1:
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
else:
    server.run()

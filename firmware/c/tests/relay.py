"""Gives host_device a WebSocket. Run it to try the C client against any gateway."""

import argparse
import asyncio
import contextlib
import secrets
from pathlib import Path

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, WebSocketException

TICK_SECONDS = 0.02
SECRET = "host-device"


class Relay:
    def __init__(self, url, report):
        self.url, self.report = url, report
        self.process = self.socket = self.connection = None

    async def start(self, program, agent, name, lines, *, secret=SECRET, join_code="", think_ms=0, speak_ms=0):
        arguments = [agent, name, secret, join_code, secrets.randbits(64), think_ms, speak_ms, *lines]
        pipe = asyncio.subprocess.PIPE
        self.process = await asyncio.create_subprocess_exec(program, *map(str, arguments), stdin=pipe, stdout=pipe)

    async def run(self):
        """Returns the device's exit status, once it has ended."""
        clock = asyncio.create_task(self.tick())
        try:
            async for line in self.process.stdout:
                word, _, rest = line.decode().removesuffix("\n").partition(" ")
                if word == "connect":
                    self.connection = asyncio.create_task(self.serve())
                elif word == "disconnect":
                    await self.hang_up()
                elif word == "send":
                    await self.to_gateway(rest)
                else:
                    self.report(word, rest)
        finally:
            clock.cancel()
            await self.hang_up()
        return await self.process.wait()

    def tell(self, line):
        if not self.process.stdin.is_closing():
            self.process.stdin.write(line.encode() + b"\n")

    def to_device(self, frame):
        # To JSON a tab is what a newline is: space outside a string, and an error inside one.
        self.tell("frame " + frame.replace("\n", "\t"))

    async def to_gateway(self, frame):
        if self.socket:
            with contextlib.suppress(ConnectionClosed):
                await self.socket.send(frame)

    async def tick(self):
        while True:
            self.tell("tick")
            await asyncio.sleep(TICK_SECONDS)

    async def serve(self):
        with contextlib.suppress(OSError, WebSocketException):
            # The Arduino library sends this origin, and no pings of its own.
            async with connect(self.url, origin="file://", ping_interval=None, proxy=None, close_timeout=1) as socket:
                self.socket = socket
                self.tell("open")
                async for frame in socket:
                    if isinstance(frame, str):
                        self.to_device(frame)
        self.tell("closed")

    async def hang_up(self):
        connection, self.connection, self.socket = self.connection, None, None
        if connection:
            connection.cancel()
            await asyncio.wait([connection])


async def main():
    built = Path(__file__).resolve().parents[3] / "target/firmware-c/host_device"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="such as ws://127.0.0.1:8780/conversation")
    parser.add_argument("--program", default=built, help="from `make device`")
    parser.add_argument("--id", default="c-device")
    parser.add_argument("--name", default="C device")
    parser.add_argument("--secret", default=SECRET)
    parser.add_argument("--join-code", default="")
    parser.add_argument("--think-ms", type=int, default=300)
    parser.add_argument("--speak-ms", type=int, default=1000)
    parser.add_argument("--say", action="append", help="a line for its turns; an empty one passes")
    given = parser.parse_args()

    relay = Relay(given.url, lambda word, rest: print(word, rest, flush=True))
    options = {name: getattr(given, name) for name in ("secret", "join_code", "think_ms", "speak_ms")}
    await relay.start(given.program, given.id, given.name, given.say or ["こんにちは。", "Hello."], **options)
    return await relay.run()


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        raise SystemExit(asyncio.run(main()))

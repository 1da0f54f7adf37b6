"""The real gateway, and C devices whose sockets a test can cut."""

import asyncio
import json
import os
from pathlib import Path

from relay import Relay

PATIENCE_SECONDS = 15
JOIN_CODE = "7hq2mxw4"


class Gateway:
    def __init__(self, folder):
        self.folder, self.address, self.process = Path(folder), "127.0.0.1:0", None
        # A developer's own settings may name a real homeserver.
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("STACKCHAN_")}
        self.environment |= {"STACKCHAN_DIR": folder, "STACKCHAN_GATEWAY_JOIN_CODE": JOIN_CODE}
        self.environment |= {"STACKCHAN_LOG_LEVEL": "warn"}

    async def spawn(self, *arguments):
        binary, pipes = os.environ["STACKCHAN_BRIDGE"], asyncio.subprocess
        return await pipes.create_subprocess_exec(
            binary, *arguments, env=self.environment, stdin=pipes.DEVNULL, stdout=pipes.PIPE
        )

    async def start(self):
        """After the first time, it takes the same port again."""
        self.process = await self.spawn("serve", "--no-mdns", "--listen", self.address)
        async with asyncio.timeout(PATIENCE_SECONDS):
            await self.process.stdout.readuntil(b"ws://")
            self.address = (await self.process.stdout.readuntil(b"/")).decode().removesuffix("/")

    async def kill(self):
        if self.process and self.process.returncode is None:
            self.process.kill()
            await self.process.communicate()

    async def command(self, *arguments):
        process = await self.spawn(*arguments)
        output, _ = await asyncio.wait_for(process.communicate(), PATIENCE_SECONDS)
        assert process.returncode == 0, f"{arguments} failed"
        return output.decode()

    async def events_of(self, agent):
        events = map(json.loads, (await self.command("log", "--json")).splitlines())
        return [event for event in events if event["sender"]["id"] == agent]


class Device(Relay):
    """Keeps its news, and frames by their type as ("sent", TYPE) and ("got", TYPE)."""

    def __init__(self, gateway):
        super().__init__(f"ws://{gateway.address}/conversation", self.note)
        self.news, self.looked_at, self.has_news = [], 0, asyncio.Event()
        self.frames, self.to_lose = [], None

    def note(self, word, rest):
        self.news.append((word, rest))
        self.has_news.set()

    def all(self, word):
        return [rest for said, rest in self.news if said == word]

    def last(self, wanted):
        return json.loads([frame for _, kind, frame in self.frames if kind == wanted][-1])

    async def until(self, word, rest):
        """Waits for this news, later than the last that was waited for."""
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                while (word, rest) not in self.news[self.looked_at :]:
                    self.has_news.clear()
                    await self.has_news.wait()
        except TimeoutError:
            raise AssertionError(f"no {word} {rest!r} in {self.news[self.looked_at :][:60]}") from None
        self.looked_at = self.news.index((word, rest), self.looked_at) + 1

    def cut(self):
        self.socket.transport.abort()

    def gets_through(self, way, frame):
        """The frame that `to_lose` names is lost, and the socket with it."""
        kind = json.loads(frame)["type"]
        self.frames.append((way, kind, frame))
        if self.to_lose == (way, kind):
            self.to_lose = None
            self.cut()
            self.note("lost", kind)
            return False
        self.note(way, kind)
        return True

    def to_device(self, frame):
        if self.gets_through("got", frame):
            super().to_device(frame)

    async def to_gateway(self, frame):
        if self.gets_through("sent", frame):
            await super().to_gateway(frame)

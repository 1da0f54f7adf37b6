"""A robot made of the unmodified xiaozhi-sdk, in auto mode.

usage: xiaozhi_client.py OTA_URL MAC [FOLDER]

Prints JSON lines:
  {"connected": true}                 always first
  {"message": {...}}                  each JSON message from the server, hello and mcp included
  {"tool": NAME, "arguments": {...}}  each call of one of its MCP tools
  {"audio": {"seconds", "rms", "wav"}}  after each `tts stop`: what it decoded since `tts start`, at 16 kHz.
                                      rms is 1 at full scale. wav is a file in FOLDER, or null without one.
  {"closed": true}                    when the server hangs up

A line {"speak": PATH} on standard input plays that sound file into the microphone in real time, then 2 s of silence,
and then prints {"spoken": true}.
Ends when standard input closes.
"""

import asyncio
import ipaddress
import json
import logging
import os
import sys
import wave
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import anyio
import av
import numpy as np
from xiaozhi_sdk import XiaoZhiWebsocket

# At any other rate, the SDK hands its encoder a first frame that is too short.
RATE = 16000
FRAME_MS = 60
FRAME_SAMPLES = RATE * FRAME_MS // 1000
TOOLS = {
    "self.robot.set_head_angles": {name: {"type": "integer"} for name in ("yaw", "pitch", "speed")},
    "self.camera.take_photo": {"question": {"type": "string"}},
}


def confine_to(server: str | None) -> None:
    """Refuses every host but this machine and the server: the SDK finds its own address by aiming at a public one."""

    def allowed(host: str) -> bool:
        try:
            return host in (server, "localhost") or ipaddress.ip_address(host).is_loopback
        except ValueError:
            return False

    def check(event: str, arguments: tuple) -> None:
        match event, arguments:
            case ("socket.connect" | "socket.sendto", (_, (host, *_))) | ("socket.getaddrinfo", (host, *_)):
                if not allowed(host):
                    raise PermissionError(f"{host} is not the server under test")

    os.environ["no_proxy"] = "*"
    sys.addaudithook(check)


def load(path: str) -> np.ndarray:
    resampler = av.AudioResampler(format="s16", layout="mono", rate=RATE)
    with open(path, "rb") as file, av.open(file) as sound:
        frames = [out for frame in (*sound.decode(audio=0), None) for out in resampler.resample(frame)]
    return join([frame.to_ndarray().ravel() for frame in frames])


def join(frames: list[np.ndarray]) -> np.ndarray:
    return np.concatenate([np.zeros(0, np.int16), *frames])


class Robot(XiaoZhiWebsocket):
    def __init__(self, ota_url: str, folder: Path | None) -> None:
        super().__init__(self.on_event, ota_url=ota_url, audio_sample_rate=RATE, audio_frame_duration=FRAME_MS)
        self.mode = "auto"
        self.folder = folder
        self.utterances = 0
        self.leaving = False
        # The SDK handles messages for half a second before it reports the connection.
        self.held: list[dict] | None = []

    def emit(self, value: dict) -> None:
        if self.held is None:
            print(json.dumps(value), flush=True)
        else:
            self.held.append(value)

    def tool(self, name: str) -> dict:
        def call(arguments: dict) -> tuple[bool, bool]:
            self.emit({"tool": name, "arguments": arguments})
            return True, False

        schema = {"type": "object", "properties": TOOLS[name]}
        return {"name": name, "description": name, "inputSchema": schema, "tool_func": call}

    async def connect(self, mac: str) -> None:
        await self.set_mcp_tool([self.tool(name) for name in TOOLS])
        if not await self.init_connection(mac):
            sys.exit("The SDK could not open the WebSocket.")
        held, self.held = self.held, None
        for value in ({"connected": True}, *held):
            self.emit(value)

    async def _handle_websocket_message(self, message: Any) -> None:
        # The SDK's callback sees neither hello nor mcp.
        if isinstance(message, str):
            self.emit({"message": json.loads(message)})
        await super()._handle_websocket_message(message)

    async def on_event(self, event: dict) -> None:
        match event:
            case {"type": "tts", "state": "start"}:
                self.output_audio_queue.clear()
            case {"type": "tts", "state": "stop"}:
                self.emit({"audio": self.take_audio()})
            case {"type": "websocket", "state": "close"} if not self.leaving:
                self.emit({"closed": True})

    def take_audio(self) -> dict:
        samples = join(list(self.output_audio_queue))
        self.output_audio_queue.clear()
        rms = float(np.sqrt(np.mean((samples / 32768) ** 2))) if samples.size else 0.0
        return {"seconds": samples.size / RATE, "rms": rms, "wav": self.save(samples)}

    def save(self, samples: np.ndarray) -> str | None:
        if self.folder is None:
            return None
        self.utterances += 1
        self.folder.mkdir(parents=True, exist_ok=True)
        path = str(self.folder / f"{self.mac_addr.replace(':', '')}-{self.utterances}.wav")
        with wave.open(path, "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(samples.tobytes())
        return path

    async def speak(self, path: str) -> None:
        samples = np.pad(load(path), (0, 2 * RATE))
        frames = np.pad(samples, (0, -samples.size % FRAME_SAMPLES)).reshape(-1, FRAME_SAMPLES)
        start = anyio.current_time()
        for count, frame in enumerate(frames, 1):
            if not await self.send_audio(frame.tobytes()):
                return
            await anyio.sleep_until(start + count * FRAME_MS / 1000)


async def main(ota_url: str, mac: str, folder: str | None = None) -> None:
    confine_to(urlsplit(ota_url).hostname)
    # It warns about every server but its vendor's.
    logging.getLogger("xiaozhi_sdk").addFilter(lambda record: "非官方" not in record.msg)
    robot = Robot(ota_url, None if folder is None else Path(folder))
    await robot.connect(mac)
    async for line in anyio.wrap_file(sys.stdin.buffer):
        if line.strip():
            await robot.speak(json.loads(line)["speak"])
            robot.emit({"spoken": True})
    robot.leaving = True
    await robot.close()


if __name__ == "__main__":
    # An empty URL would mean the vendor's cloud.
    if len(sys.argv) not in (3, 4) or not sys.argv[1]:
        sys.exit(__doc__)
    asyncio.run(main(*sys.argv[1:]))

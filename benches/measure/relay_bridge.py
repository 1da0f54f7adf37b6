"""The least that a bridge on mautrix-python can be: what one device sends goes into a room, and from there to the others."""

import asyncio
import os
import sys

from aiohttp import web
from mautrix.appservice import AppService
from mautrix.types import Event, EventType, RoomCreatePreset, UserID


async def main(homeserver: str, server_name: str, port: int) -> None:
    bridge = AppService(
        server=homeserver, domain=server_name, as_token="relay", hs_token="relay", bot_localpart="relay", id="relay"
    )
    devices: dict[UserID, web.WebSocketResponse] = {}

    async def serve_device(request: web.Request) -> web.WebSocketResponse:
        user = UserID(f"@relay_{request.match_info['name']}:{server_name}")
        puppet = bridge.intent.user(user)
        await puppet.ensure_joined(room)
        socket = devices[user] = web.WebSocketResponse()
        await socket.prepare(request)
        async for message in socket:
            await puppet.send_text(room, message.data)
        del devices[user]
        return socket

    @bridge.matrix_event_handler
    async def pass_on(event: Event) -> None:
        if event.type == EventType.ROOM_MESSAGE:
            for user, socket in list(devices.items()):
                if user != event.sender:
                    await socket.send_str(event.content.body)

    bridge.app.router.add_get("/device/{name}", serve_device)
    await bridge.start("127.0.0.1", port)
    bridge.ready = True
    room = await bridge.intent.create_room(preset=RoomCreatePreset.PUBLIC)
    print("ready", flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    # mautrix keeps a file in the working folder.
    os.chdir(sys.argv[4])
    asyncio.run(main(sys.argv[1], sys.argv[2], int(sys.argv[3])))

"""An A2A 1.0 agent on 127.0.0.1, served by the official Python SDK.

usage: a2a_agent.py PORT [TOKEN]

Prints "ready" once it listens, then one JSON line for each message and each cancellation.
With TOKEN, everything but the card needs that bearer token. Ends when standard input closes.

The last of these keywords in a message picks the reply. Without one, the reply is a plain message.
  as-task      a task that works for 0.3 s and completes with an artifact
  never-ends   a task that works until it is cancelled
  needs-input  a task that asks a question, and completes on the next message with its taskId
  breaks       a failed task
"""

import asyncio
import json
import re
import sys
import threading

import uvicorn
from a2a.helpers import new_task, new_text_message, new_text_part
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill, TaskState
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse

HOST = "127.0.0.1"
CARD_PATH = "/.well-known/agent-card.json"
KEYWORDS = re.compile("as-task|never-ends|needs-input|breaks")


def emit(value):
    print(json.dumps(value), flush=True)


async def complete(updater, text):
    await updater.add_artifact([new_text_part(text)])
    await updater.complete()


class Tenki(AgentExecutor):
    async def execute(self, context, event_queue):
        text = context.get_user_input()
        emit({"received": text, "contextId": context.context_id, "taskId": context.task_id})
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)

        if context.current_task and context.current_task.status.state == TaskState.TASK_STATE_INPUT_REQUIRED:
            await complete(updater, "Rain there.")
            return

        keywords = KEYWORDS.findall(text)
        if not keywords:
            await event_queue.enqueue_event(new_text_message("Sunny, from a message.", context_id=context.context_id))
            return

        await event_queue.enqueue_event(
            new_task(context.task_id, context.context_id, TaskState.TASK_STATE_WORKING, history=[context.message])
        )
        match keywords[-1]:
            case "as-task":
                await asyncio.sleep(0.3)
                await complete(updater, "Cloudy, from a task.")
            case "never-ends":
                await asyncio.Event().wait()
            case "needs-input":
                await updater.requires_input(updater.new_agent_message([new_text_part("Which city?")]))
            case "breaks":
                await updater.failed()

    async def cancel(self, context, event_queue):
        emit({"cancelled": context.task_id})
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


def make_card(port, needs_token):
    card = AgentCard(
        name="Tenki",
        description="Tells the weather.",
        version="1.0.0",
        supported_interfaces=[
            AgentInterface(url=f"http://{HOST}:{port}/", protocol_binding="JSONRPC", protocol_version="1.0")
        ],
        capabilities=AgentCapabilities(streaming=False),
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=[AgentSkill(id="weather", name="Weather", description="Gives a forecast.", tags=["天気", "forecast"])],
    )
    if needs_token:
        card.security_schemes["bearer"].http_auth_security_scheme.scheme = "Bearer"
        card.security_requirements.add().schemes["bearer"].SetInParent()
    return card


def require_token(app, token):
    async def guarded(scope, receive, send):
        allowed = scope["path"] == CARD_PATH or Headers(scope=scope).get("authorization") == f"Bearer {token}"
        respond = app if allowed else PlainTextResponse("Unauthorized", 401, {"WWW-Authenticate": "Bearer"})
        await respond(scope, receive, send)

    return guarded


class Server(uvicorn.Server):
    async def startup(self, sockets=None):
        await super().startup(sockets)
        print("ready", flush=True)
        threading.Thread(target=self.exit_when_input_closes, daemon=True).start()

    def exit_when_input_closes(self):
        # Unbuffered, because Python aborts at exit if a daemon thread holds a buffer's lock.
        sys.stdin.buffer.raw.readall()
        self.should_exit = True


def main(port, token=None):
    card = make_card(port, needs_token=token is not None)
    handler = DefaultRequestHandler(agent_executor=Tenki(), task_store=InMemoryTaskStore(), agent_card=card)
    app = Starlette(
        routes=[
            *create_agent_card_routes(card, card_url=CARD_PATH),
            *create_jsonrpc_routes(handler, rpc_url="/", enable_v0_3_compat=False),
        ]
    )
    if token is not None:
        app = require_token(app, token)
    # The timeout keeps a request that waits on an endless task from holding up the exit.
    config = uvicorn.Config(app, host=HOST, port=port, log_level="warning", lifespan="off", timeout_graceful_shutdown=1)
    Server(config).run()


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(int(sys.argv[1]), *sys.argv[2:])

"""The C client, under sanitizers, against the real gateway."""

import asyncio
import json
import math
import os
import tempfile
import unittest
from pathlib import Path

from venue import JOIN_CODE, Device, Gateway

FOR_EVER_MS = 3_600_000


def swing(ms):
    """A hand's acceleration in cm/s^2: still for a second, and then three strokes a second, of uneven strength."""
    seconds = max(0, ms - 1000) / 1000
    return round((2000 + 700 * math.sin(5 * seconds)) * math.sin(19 * seconds))


class WithTheGateway(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self):
        asyncio.get_running_loop().set_debug(False)
        self.gateway = Gateway(self.enterContext(tempfile.TemporaryDirectory()))
        self.addAsyncCleanup(self.gateway.kill)
        await self.gateway.start()

    async def device(self, agent, name, *lines, join_code=JOIN_CODE, **options):
        device, program = Device(self.gateway), Path(os.environ["BUILD"]) / "host_device"
        await device.start(program, agent, name, lines or ["Hello."], join_code=join_code, **options)
        self.addAsyncCleanup(self.switch_off, device, asyncio.create_task(device.run()))
        return device

    async def switch_off(self, device, running):
        device.process.stdin.close()
        self.assertEqual(await running, 0, "a sanitizer or a check stopped the device")

    async def alone(self, *lines, **options):
        """One agent speaks only when a person does, so the test sets the pace."""
        device = await self.device("midori", "みどり", *lines, **options)
        await device.until("status", "joined")
        return device

    async def test_the_operator_approves_and_revokes(self):
        midori = await self.device("midori", "みどり", join_code="")
        await midori.until("status", "pending")
        await self.gateway.command("robots", "approve", "midori")
        await midori.until("status", "joined")
        await self.gateway.command("robots", "revoke", "midori")
        await midori.until("error", "revoked")
        await midori.until("status", "stopped")

    async def test_a_wrong_code_secret_or_card_is_final(self):
        await self.alone()
        for code, device in {
            "wrongJoinCode": await self.device("ao", "あお", join_code="guess"),
            "wrongSecret": await self.device("midori", "みどり", secret="another"),
            "badFrame": await self.device("has spaces", "あお"),
        }.items():
            await device.until("error", code)
            await device.until("status", "stopped")

    async def test_two_devices_talk_in_japanese_and_english(self):
        japanese, english = ["こんにちは。", "𠮷野さん、元気？"], ["Hello.", 'I said "a\\b",\ttwice 🤖']
        midori = await self.device("midori", "みどり", *japanese, speak_ms=100)
        ao = await self.device("ao", "Ao", *english, speak_ms=100)
        for line in japanese:
            await ao.until("event", line)
        for line in english:
            await midori.until("event", line)
        self.assertEqual((midori.all("play")[0], ao.all("play")[0]), (japanese[0], english[0]))
        self.assertIn(japanese[0], ao.all("turn"))
        self.assertIn("みどり", ao.all("react"))

        ao.tell("leave")
        await ao.until("status", "paired")
        self.assertIn("leave", [event["act"] for event in await self.gateway.events_of("ao")])
        self.assertEqual(midori.all("error") + ao.all("error"), [])

    async def test_two_devices_that_are_shaken_together_meet(self):
        midori, ao = await self.device("midori", "みどり", ""), await self.device("ao", "あお", "")
        for device in (midori, ao):
            await device.until("status", "joined")
        # One hand holds both, but their sensors face different ways and are read at different rates.
        for device, step_ms, axes in [(midori, 10, "{} 0 981"), (ao, 17, "981 {} 0")]:
            for ms in range(0, 3500, step_ms):
                device.tell(f"feel {axes.format(swing(ms))} {ms}")
        for device, partner in [(midori, "あお"), (ao, "みどり")]:
            await device.until("met", partner)
            await device.until("got", "joined")
            self.assertEqual(len(device.last("shake")["samples"]), 80)
            self.assertEqual(device.last("joined")["conversationId"], midori.last("met")["conversationId"])

    async def test_they_talk_on_after_the_gateway_crashes(self):
        lines = [f"Line {number}." for number in range(100)]
        midori, ao = await self.device("midori", "みどり", *lines), await self.device("ao", "あお", *lines)
        await ao.until("play", lines[0])
        await self.gateway.kill()
        await self.gateway.start()
        for device in (midori, ao):
            await device.until("status", "waiting")
            await device.until("status", "joined")
            await device.until("got", "play")
        for agent in ("midori", "ao"):
            said = [event["content"] for event in await self.gateway.events_of(agent) if event["act"] == "inform"]
            self.assertTrue(said)
            self.assertEqual(len(said), len(set(said)), said)

    async def test_a_line_is_said_once_though_it_or_its_ack_is_lost(self):
        midori = await self.alone("一つ目。", "二つ目。")
        for way, kind in [("sent", "event"), ("got", "ack")]:
            midori.to_lose = (way, kind)
            await self.gateway.command("talk", "say", "どうぞ", "--to", "midori")
            await midori.until("lost", kind)
            await midori.until("sent", "event")
            await midori.until("got", "ack")
        self.assertEqual(
            [event["content"] for event in await self.gateway.events_of("midori")], ["一つ目。", "二つ目。"]
        )
        sent = [frame for way, kind, frame in midori.frames if (way, kind) == ("sent", "event")]
        self.assertEqual(sent, [sent[0], sent[0], sent[2], sent[2]])

    async def test_played_on_a_new_socket_lets_the_talk_go_on(self):
        # The gateway would wait for this line far longer than the test does.
        question = "長い話" * 40
        midori = await self.alone("はい。", speak_ms=FOR_EVER_MS)
        await self.gateway.command("talk", "say", question, "--to", "midori")
        await midori.until("play", question)
        midori.cut()
        await midori.until("status", "waiting")
        midori.tell("finish")
        await midori.until("play", "はい。")
        await self.gateway.command("talk", "stop")
        await midori.until("cancel", "stopped")

    async def test_long_text_is_cut_to_fit_both_ways(self):
        midori = await self.alone("", "あ" * 1000)
        for _ in range(2):
            await self.gateway.command("talk", "say", "長" * 3000, "--to", "midori")
            await midori.until("got", "ack")
        passed, line = await self.gateway.events_of("midori")
        self.assertEqual(passed["act"], "refuse")
        self.assertRegex(line["content"], "^あ{600,700}$")
        turns = [frame for _, kind, frame in midori.frames if kind == "turn"]
        self.assertEqual(midori.all("turn"), [json.loads(turn)["replyTo"]["content"] for turn in turns])
        self.assertLessEqual(max(len(frame.encode()) for _, _, frame in midori.frames), 4096)

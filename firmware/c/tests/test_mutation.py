"""Damages the manual's example frames, and compares the C parser with Python's."""

import json
import os
import random
import re
import subprocess
import unittest
from pathlib import Path

MANUAL = Path(__file__).resolve().parents[3] / "docs/protocol.md"
SEED = int(os.environ.get("MUTATION_SEED", "1"))
ROUNDS = int(os.environ.get("MUTATION_ROUNDS", "30000"))
PIECES = [
    *(bytes([byte]) for byte in b'{}[]",:\\ \n\0-.0e\x80\xe3\xf0\xff'),
    *rb"\" \\ \n \u0000 \u3042 \ud83e \udd16 \ud83e\udd16 \u12 null true 1e999 99999999999999999999".split(),
    b"[" * 70,
    b"x" * 70,
    "あ".encode() * 1500,
    rb"\u0001" * 400,
]


def examples():
    page = MANUAL.read_text(encoding="utf-8")
    frames = [json.JSONDecoder().raw_decode(page, arrow.end())[0] for arrow in re.finditer("^← ", page, re.MULTILINE)]
    return [json.dumps(frame, ensure_ascii=escaped).encode() for frame in frames for escaped in (False, True)]


def mutated(dice, frames):
    # A new decision, or the client would take every turn for a repeat of the first.
    frame = bytearray(dice.choice(frames).replace(b"d000000", b"d%d" % dice.randrange(50)))
    for _ in range(dice.randint(1, 3)):
        at, other = dice.randint(0, len(frame)), dice.choice(frames)
        start = dice.randrange(len(other))
        piece = dice.choice([b"", dice.randbytes(1), other[start : start + 20], *dice.choices(PIECES, k=4)])
        frame[at : at + dice.choice([0, 0, 0, 1, 1, 8, len(frame)])] = piece
    return bytes(frame)


def is_json(frame):
    # The C parser replaces bad UTF-8 inside strings, and does not refuse it.
    try:
        json.loads(frame.decode("latin-1"))
    except ValueError:
        return False
    return True


def run(frames):
    """Returns whether each frame was valid, and the frames that the client sent, which must be JSON in UTF-8."""
    fed = b"".join(len(frame).to_bytes(2, "big") + frame for frame in frames)
    program = Path(os.environ["BUILD"]) / "mutation_target"
    output = subprocess.run([program], input=fed, stdout=subprocess.PIPE, check=True, timeout=600).stdout
    lines = output.decode().split("\n")[:-1]
    verdicts = [line == "valid" for line in lines if line in ("valid", "invalid")]
    return verdicts, [json.loads(line) for line in lines if line not in ("valid", "invalid")]


class Mutation(unittest.TestCase):
    def test_it_agrees_on_what_is_json_and_sends_nothing_else(self):
        dice, originals = random.Random(SEED), examples()
        frames = [mutated(dice, originals) for _ in range(ROUNDS)]
        verdicts, sent = run(frames)
        for frame, verdict in zip(frames, verdicts, strict=True):
            self.assertEqual(verdict, is_json(frame), frame)
        self.assertGreater(min(verdicts.count(True), verdicts.count(False)), ROUNDS // 10)
        self.assertLessEqual({"hello", "join", "event", "played", "heard"}, {frame["type"] for frame in sent})

    def test_any_text_comes_back_as_it_went_in(self):
        dice = random.Random(SEED)
        ranges = [(1, 0x80), (0x80, 0x800), (0x800, 0xD800), (0xE000, 0x10000), (0x10000, 0x110000)]
        edges = "".join(chr(start) + chr(stop - 1) for start, stop in ranges)
        texts = [edges, edges]
        texts += ["".join(chr(dice.randrange(*dice.choice(ranges))) for _ in range(60)) for _ in range(500)]
        plays = [{"type": "play", "playId": f"p{number}", "text": text} for number, text in enumerate(texts)]
        _, sent = run([json.dumps(play, ensure_ascii=i % 2 == 0).encode() for i, play in enumerate(plays)])
        self.assertEqual([frame["text"] for frame in sent if frame["type"] == "heard"], texts)

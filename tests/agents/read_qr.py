"""Prints the text of a QR code that standard input draws with half blocks, as read by ZXing.

usage: read_qr.py <OUTPUT

The code may be coloured, in either polarity, and among other text.
"""

import re
import sys
from dataclasses import dataclass

import numpy as np
import zxingcpp

BLACK, WHITE = 0, 255
# Whether the upper and the lower half have the text's colour.
INK = {"▀": (True, False), "▄": (False, True), "█": (True, True)}
TOKEN = re.compile(r"\x1b\[([0-9;?]*)([A-Za-z])|(.)")
MARGIN = 4
SCALE = 4


def palette_grey(index: int) -> int:
    if index < 16:
        return {0: BLACK, 7: 229, 8: 127, 15: WHITE}.get(index, 170)
    if index < 232:
        return sum((index - 16) // step % 6 for step in (1, 6, 36)) * 17
    return 8 + (index - 232) * 10


@dataclass
class Pen:
    text: int | None = None
    paper: int | None = None
    reverse: bool = False

    def apply(self, parameters: str) -> None:
        codes = (int(code or 0) for code in parameters.split(";"))
        for code in codes:
            if code == 0:
                self.text, self.paper, self.reverse = None, None, False
            elif code in (7, 27):
                self.reverse = code == 7
            elif code // 10 in (3, 4, 9, 10):
                group, index = divmod(code, 10)
                if index == 8:
                    grey = palette_grey(next(codes)) if next(codes) == 5 else sum(next(codes) for _ in "rgb") // 3
                else:
                    grey = None if index == 9 else palette_grey(index + 8 * (group > 4))
                setattr(self, "text" if group in (3, 9) else "paper", grey)

    def halves(self, character: str, background: int) -> list[int]:
        text = WHITE - background if self.text is None else self.text
        paper = background if self.paper is None else self.paper
        return [text if ink != self.reverse else paper for ink in INK.get(character, (False, False))]


def render(output: str, background: int) -> np.ndarray:
    pen = Pen()
    rows: list[list[list[int]]] = []
    for line in output.splitlines():
        rows.append([])
        for parameters, command, character in TOKEN.findall(line):
            if command == "m":
                pen.apply(parameters)
            elif character:
                rows[-1].append(pen.halves(character, background))
    screen = np.full((2 * len(rows), max(map(len, rows), default=0)), background, np.uint8)
    for y, row in enumerate(rows):
        screen[2 * y : 2 * y + 2, : len(row)] = np.transpose(row)
    return np.pad(screen, MARGIN, constant_values=background).repeat(SCALE, 0).repeat(SCALE, 1)


def main() -> None:
    output = sys.stdin.buffer.read().decode(errors="replace")
    for background in (BLACK, WHITE):
        screen = render(output, background)
        for image in (screen, WHITE - screen):
            if code := zxingcpp.read_barcode(image, formats=zxingcpp.BarcodeFormat.QRCode):
                print(code.text)
                return
    sys.exit("Found no QR code.")


if __name__ == "__main__":
    main()

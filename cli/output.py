"""Printing for people."""

import json
import sys
import unicodedata
from collections.abc import Sequence

# Escape sequences in an agent's text could rewrite the screen or fill the clipboard.
_CONTROLS = {code: None for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t"}


def plain(text: str) -> str:
    return text.translate(_CONTROLS)


def shortened(text: str, length: int = 70) -> str:
    """On one line."""
    line = " ".join(plain(text).split())
    return line if len(line) <= length else f"{line[:length]}…"


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, ensure_ascii=False))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    cells = [[" ".join(plain(cell).split()) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print(
            "  ".join(
                cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
            ).rstrip()
        )


def print_qr_code(url: str) -> None:
    import qrcode  # type: ignore[import-untyped]

    code = qrcode.QRCode(border=2, error_correction=qrcode.ERROR_CORRECT_L)
    code.add_data(url)
    code.print_ascii(tty=sys.stdout.isatty())


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)

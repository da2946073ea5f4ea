"""What one cell holds."""

import re
import unicodedata

from server.tables.dates import date_parts
from server.tables.numbers import ascii_forms, form_of

_ERRORS = ("n/a", "div/0!", "value!", "ref!", "name?", "num!", "null!", "spill!", "calc!", "nv", "wert!", "valeur!")
MISSING = {"", "na", "n/a", "n.a.", "nan", "nat", "<na>", "null", "\\n", "?", *(f"#{error}" for error in _ERRORS)}
# Among words, each of these could be the name of a class.
MISSING_NUMBER = MISSING | {"none", "nil", "missing", "-", "--", "–", "—", ".", "..", "...", "…"}

_PLAIN = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")  # most cells, and quick to tell
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\u200e\u200f\u2060\ufeff]")


def tidy(cell: str) -> str:
    """Without what cannot be seen, so that cells which look the same are the same."""
    if not (cell.isascii() and cell.isprintable()):
        cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell))
    return " ".join(cell.split())


def is_quantity(cell: str) -> bool:
    """Whether it could be a number or a date."""
    return bool(_PLAIN.fullmatch(cell) or form_of(ascii_forms(cell)) or date_parts(cell))


def is_word(cell: str) -> bool:
    return cell.lower() not in MISSING_NUMBER and not is_quantity(cell)

"""From a file's bytes to its text."""

from __future__ import annotations

import codecs
import logging
import os
import re
from pathlib import Path

from punsuite.errors import InputError

logger = logging.getLogger(__name__)

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# What chardet calls the other Windows code pages.
_OTHER_PAGES = {
    **{f"windows-{number}": f"cp{number}" for number in (1251, 1253, 1255, 1256)},
    **dict.fromkeys(("shift_jis", "cp932"), "cp932"),
    **dict.fromkeys(("gb2312", "gb18030"), "gb18030"),
    **dict.fromkeys(("euc-kr", "cp949"), "cp949"),
    **dict.fromkeys(("tis-620", "cp874"), "cp874"),
    "big5": "cp950",
}
_WESTERN_MARKS = "‘’“”…–—«»\xa0".encode("cp1252")
_BAD_BYTES = re.compile("[\udc80-\udcff]+")
_NON_ASCII_WORD = re.compile(r"[A-Za-z]{0,12}[^\x00-\x7f]{1,12}[A-Za-z]{0,12}")


def decode(data: bytes, path: Path) -> str:
    """Unicode is recognised for certain. A legacy code page can only be guessed, so that comes with a warning."""
    if wide := _wide_encoding(data):
        return data.decode(wide, "replace").lstrip("\ufeff")
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        # The incremental decoder leaves out a character that the end of the file cuts in two.
        text, used = codecs.utf_8_decode(data, "strict", False)
        if used == len(data) or not text.isascii():
            return text
    except UnicodeDecodeError:
        pass
    return _legacy(data, path)


def _wide_encoding(data: bytes) -> str | None:
    for mark, name in _MARKS:
        if data.startswith(mark):
            return name
    head = data[:2000]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 8 and min(even, odd) < max(even, odd) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _legacy(data: bytes, path: Path) -> str:
    if chosen := os.environ.get("PUNSUITE_ENCODING"):
        try:
            return data.decode(chosen)
        except (LookupError, UnicodeDecodeError) as error:
            raise InputError(f"{path} cannot be read with PUNSUITE_ENCODING={chosen}: {error}") from error
    escaped = data.decode("utf-8", "surrogateescape")
    bad = sum(map(len, _BAD_BYTES.findall(escaped)))
    if len(escaped) - len(escaped.encode("ascii", "ignore")) > 2 * bad:
        name = "UTF-8, and its stray bytes as cp1252"
        text = _BAD_BYTES.sub(
            lambda run: run[0].encode("utf-8", "surrogateescape").decode("cp1252", "replace"), escaped
        )
    else:
        name = _code_page(data, path)
        text = data.decode(name, "replace")
    logger.warning(
        "%s is not valid UTF-8. It was read as %s, which gives %s. If that is wrong, save it as UTF-8 or set "
        "PUNSUITE_ENCODING (to cp1250, say)",
        path,
        name,
        ", ".join(repr(found[0]) for _, found in zip(range(3), _NON_ASCII_WORD.finditer(text), strict=False)),
    )
    return text


def _code_page(data: bytes, path: Path) -> str:
    """Western text has an accent here and there. Other scripts fill whole words with high bytes."""
    runs = re.findall(rb"[\x80-\xff]+", data[: 2**22])
    letters = [len(run.strip(_WESTERN_MARKS)) for run in runs]
    if sum(count for count in letters if count > 2) <= sum(letters) / 3:
        # Excel for Mac puts its accented letters where Windows has unused bytes and rare signs.
        return "mac_roman" if re.search(rb"[\x81\x8d\x8f\x90]|[a-z][\x87-\x89\x8e]|[a-z]\xd5[st]\b", data) else "cp1252"
    import chardet

    guess = chardet.detect(b" ".join(re.findall(rb"[\x80-\xff][\x40-\x7e\x80-\xff]*", data[: 2**22]))[:20_000])
    name = _OTHER_PAGES.get((guess["encoding"] or "").lower())
    if name is None or guess["confidence"] < 0.5:
        raise InputError(
            f"{path} is not UTF-8 text, and its encoding is unclear; save it as UTF-8 (in Excel, 'CSV UTF-8'), or "
            "name the encoding, as in PUNSUITE_ENCODING=cp1251"
        )
    return name

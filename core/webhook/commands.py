"""The few things that can be typed to the bot. Either language works in any workspace.

Each pattern must match a whole message, and narrowly: whatever doesn't is somebody's question.
"""

import re
import unicodedata

_REQUEST_ID = r"(?P<id>(?=\S*[0-9-])[!-~]{1,100})"
_PROGRESS = re.compile(
    rf"(?:progress|status|(?:查詢|查)?進度(?:查詢)?)\s*{_REQUEST_ID}?", re.IGNORECASE
)
_CLAIM = re.compile(rf"(?:claim|認領)\s*{_REQUEST_ID}", re.IGNORECASE)
_CONFIRM = re.compile("confirm|確認", re.IGNORECASE)


def progress(text: str) -> str | None:
    """The request id that is asked about, which may be left empty. None for any other text."""
    match = _PROGRESS.fullmatch(_plain(text))
    return (match["id"] or "") if match else None


def claim(text: str) -> str | None:
    match = _CLAIM.fullmatch(_plain(text))
    return match["id"] if match else None


def confirms(text: str) -> bool:
    return bool(_CONFIRM.fullmatch(_plain(text)))


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().rstrip("?!.。")

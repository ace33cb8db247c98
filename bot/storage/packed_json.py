"""Compressed JSON, for drafts and waiting games. Workers load this, so it needs no SQLAlchemy."""

import json
import zlib
from typing import Any


def packed(content: dict[str, Any]) -> bytes:
    return zlib.compress(json.dumps(content).encode(), 1)


def unpacked(stored: bytes) -> dict[str, Any]:
    return dict(json.loads(zlib.decompress(stored)))


def starts_with(head: bytes, key: str) -> bool:
    """Whether this is the draft's first key, from its first kilobyte alone."""
    opening = f"{{{json.dumps(key)}:".encode()
    return zlib.decompressobj().decompress(head, len(opening)) == opening

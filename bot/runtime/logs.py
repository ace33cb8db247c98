"""Logging to stderr, with secrets masked wherever they turn up, tracebacks included."""

import logging
import re
from collections.abc import Sequence

_INTERACTION_TOKEN = re.compile(r"(/(?:webhooks|interactions)/\d+/)[\w.-]+")


class _MaskingFormatter(logging.Formatter):
    def __init__(self, secrets: Sequence[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        text = _INTERACTION_TOKEN.sub(r"\1[hidden]", super().format(record))
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]")
        return text


def start_logging(secrets: Sequence[str], level: int) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_MaskingFormatter(secrets))
    logging.basicConfig(level=level, handlers=[handler], force=True)
    for chatty in ("alembic", "procrastinate", "aiohttp.access"):
        logging.getLogger(chatty).setLevel(logging.WARNING)

"""A member's latest finished game, on whichever of their sites has it."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bot.errors import Answers, KibitzError, NotFoundError, SiteError
from bot.games.game import FoundGame
from bot.games.numbers import LATEST_SECOND, sensible
from bot.sites.chesscom import Chesscom, read_archived
from bot.sites.lichess import Lichess
from bot.sites.lichess_export import read_export


class _Candidate(NamedTuple):
    ended: float
    read: Callable[[], FoundGame]


async def latest_game(
    lichess: Lichess, chesscom: Chesscom, accounts: Mapping[str, str], answers: Answers
) -> FoundGame:
    """If one site fails, the other's game is taken, with a remark that says so."""
    if not accounts:
        raise KibitzError("Tell me your Lichess or Chess.com name with /link first.")
    replies = await asyncio.gather(
        _on_chesscom(chesscom, accounts.get("chesscom"), answers),
        _on_lichess(lichess, accounts.get("lichess")),
        return_exceptions=True,
    )
    failures: list[SiteError] = []
    candidates: list[_Candidate] = []
    for reply in replies:
        if isinstance(reply, SiteError):
            failures.append(reply)
        elif isinstance(reply, BaseException):
            raise reply
        elif reply:
            candidates.append(reply)
    for candidate in sorted(candidates, key=lambda candidate: -candidate.ended):
        try:
            found = await asyncio.to_thread(candidate.read)
        except SiteError as failure:
            failures.append(failure)
            continue
        remarks = (f"You may have a later game on the other site. {each}" for each in failures)
        return replace(found, remarks=tuple(remarks))
    if len(failures) > 1:
        raise SiteError(" ".join(map(str, failures)))
    if failures:
        raise failures[0]
    raise NotFoundError(f"I found no finished game by {' or '.join(accounts.values())}.")


async def _on_lichess(lichess: Lichess, name: str | None) -> _Candidate | None:
    if not name or not (export := await lichess.latest_game(name)):
        return None
    try:
        millis = sensible(export.get("lastMoveAt") or export.get("createdAt"), LATEST_SECOND * 1000)
    except ValueError:
        raise SiteError(
            "Lichess does not say when your latest game was.", "Send its link."
        ) from None
    return _Candidate(millis / 1000, partial(read_export, export))


async def _on_chesscom(chesscom: Chesscom, name: str | None, answers: Answers) -> _Candidate | None:
    if not name or not (archived := await chesscom.latest_game(name)):
        return None
    return _Candidate(archived["end_time"], partial(read_archived, archived, answers))

"""What organisers can set for their server. Stored as JSON: give every new field a default."""

import re
from collections.abc import Collection, Mapping
from datetime import date, datetime
from enum import StrEnum
from functools import cache
from typing import Any, Self
from zoneinfo import ZoneInfo, available_timezones

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from bot.club.dates import Order
from bot.club.values import name_key
from bot.errors import KibitzError
from bot.scoring.labels import Scheme
from bot.text import one_line

MAIN_POOL = "main"
UNRATED = "(unrated)"  # in place of a pool, for a tournament's games that move no rating
MOST_POOLS = 10
HIGHEST_K = 200
LOWEST_RATING, HIGHEST_RATING = 100, 3500
OLD_GRADES_END = 300  # England's three-digit grades, which are on a scale of their own


# What an export carries to another server. The rest names this server's roles and channels.
PORTABLE = (
    "start_rating",
    "fixed_k",
    "confirmation",
    "expiry_days",
    "inactive_days",
    "timezone",
    "pools",
    "scheme",
    "date_order",
    "season_minimum",
    "public_tags",
    "trusts_proven",
)
LISTS = ("pools", "public_tags")  # among those


def zones_like(text: str) -> list[str]:
    """The time zones whose names hold the text, led by the cities that start with it."""
    wanted = text.strip().lower().replace(" ", "_")
    found = [zone for zone in _zones() if wanted in zone.lower()]
    return sorted(found, key=lambda zone: not zone.lower().split("/")[-1].startswith(wanted))


def zone_called(name: str) -> str:
    if zone := _zone_meant(name.strip()):
        return zone
    raise KibitzError(
        f"I know no time zone “{one_line(name, 30)}”. Give a large city in yours, such as Berlin "
        "or New York."
    )


def _zone_meant(name: str) -> str | None:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        wanted = name.strip().lower().replace(" ", "_")
        known = [z for z in zones_like(name) if wanted in (z.lower(), z.lower().split("/")[-1])]
        return min(known, key=lambda zone: not zone.startswith("US/"), default=None)  # Eastern


@cache
def _zones() -> list[str]:
    return sorted(available_timezones())


class Confirmation(StrEnum):
    OPPONENT = "opponent"  # wins and draws wait for the opponent
    ORGANISER = "organiser"  # every result waits for an organiser
    NOBODY = "nobody"  # results between members count at once


class PinnedMessage(BaseModel):
    channel_id: int
    message_id: int


class FollowedTeam(BaseModel):
    """On Lichess."""

    name: str
    channel_id: int
    since: int  # Unix time. An event that began earlier is no news


class SeriesRules(BaseModel):
    best: int = 0  # of each player's events count; 0 for all
    by_place: bool = False  # or else by the points scored


class ClubSettings(BaseModel):
    model_config = ConfigDict(frozen=True)

    start_rating: float = Field(default=1500, ge=LOWEST_RATING, le=HIGHEST_RATING)
    fixed_k: float | None = Field(default=None, gt=0, le=HIGHEST_K)
    confirmation: Confirmation = Confirmation.OPPONENT
    expiry_days: int = Field(default=14, ge=1, le=365)
    inactive_days: int = Field(default=180, ge=0)  # 0: nobody is hidden
    timezone: str = "UTC"
    pools: tuple[str, ...] = Field(default=(MAIN_POOL,), max_length=MOST_POOLS)
    organiser_role: int | None = None
    role_bands: dict[int, int] = {}  # role id -> the lowest rating that earns it
    pins: dict[str, PinnedMessage] = {}  # by pool
    series: dict[str, SeriesRules] = {}  # by name, for those whose rules were changed
    lichess_teams: dict[str, FollowedTeam] = {}  # by their id there
    page_has_full_names: bool = False
    scheme: Scheme | None = None
    review_everywhere: bool = True
    review_channels: dict[int, bool] = {}  # the exceptions to review_everywhere
    date_order: Order | None = None  # how to read 03/04/2026
    season_minimum: int = Field(default=0, ge=0, le=1000)  # games, to be placed in a season
    trusts_proven: bool = False  # a linked game between two proven accounts counts at once
    public_tags: tuple[str, ...] = ()  # only organisers see the others
    sharing: bool = False
    coaching: bool = False
    puzzle_channel: int | None = None
    digest_channel: int | None = None
    digest_day: int = Field(default=0, ge=0, le=6)  # from Monday
    posting_hour: int = Field(default=18, ge=0, le=23)
    # Unix times. Nothing is posted for a day or a week that was up before then.
    puzzles_since: int = 0
    digests_since: int = 0

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        if zone := _zone_meant(name):
            return zone
        raise ValueError("should be a large city in your time zone, such as Berlin or New York")

    @field_validator("pools")
    @classmethod
    def _short_names(cls, pools: tuple[str, ...]) -> tuple[str, ...]:
        for pool in pools:
            if not re.fullmatch(r"\w[\w +-]{0,19}", pool) or pool != pool.lower():
                raise ValueError(
                    f"“{one_line(pool, 30)}” is not a name of up to 20 letters or digits"
                )
        return pools

    def changed(self, values: Mapping[str, Any]) -> Self:
        try:
            return self.model_validate({**self.model_dump(), **values})
        except ValidationError as error:
            problem = error.errors()[0]
            reason = problem["msg"].removeprefix("Value error, ")
            raise KibitzError(f"Bad setting {problem['loc'][0]}: {reason}.") from None

    @property
    def today(self) -> date:
        return datetime.now(ZoneInfo(self.timezone)).date()

    def pool(self, name: str | None) -> str:
        wanted = pool_meant(name or MAIN_POOL, self.pools)
        if wanted not in self.pools:
            raise KibitzError(
                f"There is no pool called “{one_line(wanted, 30)}”. "
                f"This server has: {', '.join(self.pools)}."
            )
        return wanted


def pool_meant(written: str, pools: Collection[str]) -> str:
    """The pool that has this name, however it was typed, or else the name for a new one."""
    name = written.strip().lower()
    if name in pools:
        return name
    return next((pool for pool in pools if name_key(pool) == name_key(name)), name)

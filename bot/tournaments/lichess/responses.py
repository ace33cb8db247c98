"""What Lichess says about events and games, as far as a tournament needs them."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Annotated, Any, TypeVar
from zoneinfo import ZoneInfo

from pydantic import AliasChoices, AliasPath, BaseModel, Field, ValidationError

from bot.errors import SiteError
from bot.games.links import USERNAME, LichessGame
from bot.sites.lichess_export import DRAWN, is_being_played

_Name = Annotated[str, Field(pattern=f"^{USERNAME.pattern}$")]
_Figure = Annotated[float, Field(ge=-9999, le=99_999)]
_Model = TypeVar("_Model", bound=BaseModel)


class LichessEvent(BaseModel):
    name: str = Field(validation_alias=AliasChoices("fullName", "name"))
    starts: datetime = Field(validation_alias="startsAt")
    players: int = Field(0, validation_alias="nbPlayers")
    rounds: int = Field(0, validation_alias="round", ge=0, le=999)
    variant: str = Field(
        "standard", validation_alias=AliasChoices(AliasPath("variant", "key"), "variant")
    )
    is_finished: bool = Field(False, validation_alias="isFinished")  # an arena's word
    status: str | int = ""  # a Swiss's

    @property
    def is_over(self) -> bool:
        return self.is_finished or self.status in ("finished", 30)


class LichessStanding(BaseModel):
    rank: int = Field(ge=1, le=10**6)
    username: _Name
    rating: int = Field(0, ge=0, le=9999)
    points: _Figure = Field(validation_alias=AliasChoices("points", "score"))
    tiebreak: _Figure | None = Field(None, validation_alias="tieBreak")
    performance: _Figure | None = None


class LichessEventGame(BaseModel):
    id: str = Field(pattern="^[A-Za-z0-9]{8}$")
    status: str
    began: datetime = Field(validation_alias="createdAt")
    winner: str | None = None
    white: str = Field("", validation_alias=AliasPath("players", "white", "user", "id"))
    black: str = Field("", validation_alias=AliasPath("players", "black", "user", "id"))

    @property
    def url(self) -> str:
        return LichessGame(self.id).url

    @property
    def is_over(self) -> bool:
        return not is_being_played({"status": self.status})

    @property
    def score(self) -> float | None:
        """White's, if the game was played out."""
        if not self.is_over or self.status in ("aborted", "noStart"):
            return None
        undecided = 0.5 if self.status in DRAWN else None
        return {"white": 1.0, "black": 0.0}.get(self.winner or "", undecided)


def local_day(moment: datetime, zone: str) -> date:
    return moment.astimezone(ZoneInfo(zone)).date()


def parsed(model: type[_Model], responses: Sequence[Any]) -> list[_Model]:
    try:
        return list(map(model.model_validate, responses))
    except ValidationError:
        raise SiteError("Lichess sent something that I cannot read. Try again later.") from None

"""The schema. Changing it takes a migration in migrations/versions."""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

metadata = sa.MetaData()


def now() -> datetime:
    """The time as it is stored: UTC, with no zone."""
    return datetime.now(UTC).replace(tzinfo=None)


def _numbered_table(name: str, *items: sa.schema.SchemaItem) -> sa.Table:
    """Its first column is `id`. Posted buttons carry these ids, so none is ever used again."""
    number = sa.Column("id", sa.Integer, primary_key=True)
    return sa.Table(name, metadata, number, *items, sqlite_autoincrement=True)


def _server() -> sa.Column[int]:
    return sa.Column("server_id", sa.BigInteger, sa.ForeignKey("servers.id"), nullable=False)


def _server_key() -> sa.Column[int]:
    return sa.Column("server_id", sa.ForeignKey("servers.id"), primary_key=True)


def _user(**options: Any) -> sa.Column[int]:
    return sa.Column("user_id", sa.BigInteger, nullable=False, autoincrement=False, **options)


def _tournament() -> sa.Column[int]:
    return sa.Column("tournament_id", sa.ForeignKey("tournaments.id"), nullable=False, index=True)


def _required(name: str, kind: type[sa.types.TypeEngine[Any]]) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _flag(name: str, default: bool) -> sa.Column[bool]:
    value = sa.true() if default else sa.false()
    return sa.Column(name, sa.Boolean, nullable=False, server_default=value)


class _MostlyEmpty(sa.TypeDecorator[Any]):
    """A list or a dict, stored as null while it is empty: a large roster then reads quickly."""

    impl, cache_ok = sa.JSON, True

    def __init__(self, kind: type) -> None:
        super().__init__(none_as_null=True)
        self.kind = kind

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> Any:
        return value or None

    def process_result_value(self, value: Any, dialect: sa.Dialect) -> Any:
        return value or self.kind()


servers = sa.Table(
    "servers",
    metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    _required("settings", sa.JSON),
    sa.Column("left_at", sa.DateTime),
)

players = _numbered_table(
    "players",
    _server(),
    sa.Column("user_id", sa.BigInteger, index=True),  # null for a guest
    _required("name", sa.Text),
    sa.Column("start_rating", sa.Double),
    sa.Column("merged_into", sa.Integer),  # the row stays, as another name for that player
    _flag("on_roster", False),  # listed even without games, under a name that Discord leaves alone
    _flag("erased", False),
    sa.Column("prior_games", sa.Integer),  # played before the starting rating
    sa.Column("pool_starts", _MostlyEmpty(dict)),  # by pool: a Start, in place of those two
    sa.Column("spellings", _MostlyEmpty(list)),
    sa.Column("tags", _MostlyEmpty(list)),
    sa.Column("handles", _MostlyEmpty(list)),  # from a roster, such as "lichess:ann"
    _flag("is_visitor", False),  # of another club: a row for each rating that they came with
    sa.Column("particulars", _MostlyEmpty(dict)),  # for rating offices
    _flag("is_off_page", False),  # their name is kept off the public page
    sa.UniqueConstraint("server_id", "user_id", name="one_player_per_member"),
)

results = _numbered_table(
    "results",
    _server(),
    sa.Column("first_id", sa.Integer, sa.ForeignKey("players.id"), nullable=False, index=True),
    sa.Column("second_id", sa.Integer, sa.ForeignKey("players.id"), nullable=False, index=True),
    _required("score", sa.Double),  # the first player's
    _required("first_is_white", sa.Boolean),  # false: the colours are not known
    _required("day", sa.Integer),  # the date played, as date.toordinal() gives it
    _required("pool", sa.Text),
    _required("state", sa.Text),
    sa.Column("reporter_id", sa.BigInteger),
    _required("reported_at", sa.DateTime),
    sa.Column("source", sa.Text),  # the event, link or imported row: none counts twice
    sa.Column("url", sa.Text),
    sa.Column("second_score", sa.Double),  # `score` as the player who did not report it has it
    sa.Column("board_id", sa.Integer, index=True),  # 0: said to be no tournament's game
    _flag("needs_organiser", False),  # while it waits, the opponent's word is not enough
    _flag("is_questioned", False),  # it counts, and a player has asked for it to be changed
    sa.UniqueConstraint("server_id", "source", name="one_result_per_source"),
    sa.Index("results_in_replay_order", "server_id", "pool", "day", "id"),
    sa.Index("results_by_state", "state", "server_id"),
)

changes = _numbered_table(
    "changes",
    _server(),
    _required("action", sa.Text),
    sa.Column("actor_id", sa.BigInteger),
    _required("at", sa.DateTime),
    sa.Column("undone_by", sa.Integer),
    sa.Index("changes_by_server", "server_id", "id"),
)

edits = sa.Table(
    "edits",
    metadata,
    sa.Column("change_id", sa.Integer, sa.ForeignKey("changes.id"), primary_key=True),
    sa.Column("subject", sa.Text, primary_key=True),  # the name of a table
    sa.Column("row_id", sa.Integer, primary_key=True),
    _required("before", sa.JSON),  # the columns that changed
    _required("after", sa.JSON),
    sa.Index("edits_by_row", "subject", "row_id"),
)

seasons = _numbered_table(
    "seasons",
    _server(),
    _required("name", sa.Text),
    _required("closed_at", sa.DateTime),
    _required("last_result_id", sa.Integer),
    # From schema 0001, by pool: [player id, rating, provisional, wins, draws, losses]
    _required("tables", sa.JSON),
    sa.Column("last_day", sa.Integer),  # null from schema 0001, where the id alone ends a season
    _flag("is_closed", True),
    sa.Column("minimum_games", sa.Integer, nullable=False, server_default="0"),
    sa.Column("k", sa.Float),  # noted once the server's is changed; 0 if it was not fixed
)

# Where a player's rating began when a season closed. Noted only once that is changed.
season_starts = sa.Table(
    "season_starts",
    metadata,
    sa.Column("season_id", sa.ForeignKey("seasons.id"), primary_key=True),
    sa.Column("player_id", sa.ForeignKey("players.id"), primary_key=True),
    sa.Column("pool", sa.Text, primary_key=True),
    _required("start", sa.JSON),
)

# Which guest a member says they are. It is open until that guest is merged.
claims = sa.Table(
    "claims",
    metadata,
    _server_key(),
    _user(primary_key=True),
    sa.Column("player_id", sa.Integer),  # null: none of them, so offer nothing more
    _required("name", sa.Text),  # on Discord
)

# Unproven links that an import has met, for an organiser to approve.
link_claims = sa.Table(
    "link_claims",
    metadata,
    _server_key(),
    _user(primary_key=True),
    sa.Column("account", sa.Text, primary_key=True),
    _required("name", sa.Text),  # on Discord
    _flag("is_rejected", False),
)

# Like results, these five are never deleted one by one: a state or a flag takes a row back.
tournaments = _numbered_table(
    "tournaments",
    _server(),
    _required("name", sa.Text),
    _required("state", sa.Text),
    _required("system", sa.Text),
    _required("rounds", sa.Integer),
    _required("pool", sa.Text),
    _required("day", sa.Integer),
    _required("bye_points", sa.Double),
    _required("half_byes", sa.Integer),  # that each player may book
    _required("tiebreaks", sa.JSON),
    _required("top_has_white", sa.Boolean),  # in round 1
    _required("round_days", sa.Integer),  # until a board is overdue; 0 for never
    _required("check_in", sa.Integer),  # the round that it was last opened for
    _required("apart", sa.JSON),  # pairs of entrants who must not meet
    sa.Column("clock", sa.Text),  # such as "10+5", if it is played on Lichess
    sa.Column("url", sa.Text),  # of an event that Lichess ran
    sa.Column("channel_id", sa.BigInteger),
    # While these differ, its messages may be out of date.
    sa.Column("revision", sa.Integer, nullable=False, server_default="0"),
    sa.Column("shown_revision", sa.Integer, nullable=False, server_default="0"),
    sa.Column("games", sa.Integer, nullable=False, server_default="1"),  # in each pairing
    sa.Column("win_points", sa.Integer, nullable=False, server_default="1"),
    _flag("is_accelerated", False),
    sa.Column("last_accelerated", sa.Integer),  # the entrant who ended the top group in round 1
    _flag("has_threads", False),  # one for each pairing, without their asking
    sa.Column("format_rules", _MostlyEmpty(dict)),  # those that only its format has
    sa.Column("prizes", _MostlyEmpty(dict)),
    sa.Column("series", sa.Text),
    sa.Column("group_id", sa.Integer),  # shared by the sections of one tournament
    sa.Column("section", sa.Text),
    sa.Column("lowest_rating", sa.Integer),  # of a section; null if they are filled by hand
    sa.Column("report", _MostlyEmpty(dict)),  # for rating offices: its venue and a TRF's headers
    sa.Index("tournaments_by_server", "server_id"),
)


entrants = _numbered_table(
    "entrants",
    _server(),
    _tournament(),
    sa.Column("player_id", sa.Integer, index=True),
    sa.Column("name", sa.Text),  # only for a stranger in a Lichess event, who is no player
    _required("state", sa.Text),
    # Null: the club's, until they are first paired. 0: unrated. -1500: unrated, counted as 1500.
    sa.Column("rating", sa.Integer),
    sa.Column("seed", sa.Integer),  # null until they are first paired
    sa.Column("byes", _MostlyEmpty(dict)),  # booked ahead, by round
    sa.Column("checked_in", sa.Integer),  # for which round
    sa.Column("final", _MostlyEmpty(list)),  # by Lichess: place, points, tie-break, performance
    sa.Column("as_reported", _MostlyEmpty(dict)),  # how an imported TRF wrote them
)

rounds = _numbered_table(
    "rounds",
    _server(),
    _tournament(),
    _required("number", sa.Integer),
    _required("is_published", sa.Boolean),
    _required("day", sa.Integer),  # no earlier game settles a board
    _required("last_result_id", sa.Integer),  # nor one that was recorded before it was published
    sa.Column("published_at", sa.DateTime),  # null if it was imported
    _flag("is_overdue", False),
    _flag("is_dated", False),  # somebody gave `day`, which is otherwise when it was published
)

boards = _numbered_table(
    "boards",
    _server(),
    _tournament(),
    sa.Column("round_id", sa.ForeignKey("rounds.id"), nullable=False, index=True),
    _required("number", sa.Integer),
    _required("is_listed", sa.Boolean),
    sa.Column("white_id", sa.ForeignKey("entrants.id"), nullable=False, index=True),
    sa.Column("black_id", sa.ForeignKey("entrants.id"), index=True),  # null for a bye
    sa.Column("marks", sa.Text),  # each side's, as TRF writes them, where no result settles it
    # The games of one pairing share a number.
    sa.Column("game", sa.Integer, nullable=False, server_default="1"),
    _flag("is_plate", False),
    # Of a knockout's tie-break game: what it is called, and where it differs from its event.
    sa.Column("stage", sa.Text),
    sa.Column("pool", sa.Text),
    sa.Column("clock", sa.Text),
)

# A ladder is a tournament whose every challenge is a round. Its places are replayed from these.
ladder_steps = _numbered_table(
    "ladder_steps",
    _server(),
    _tournament(),
    _required("kind", sa.Text),
    _required("is_listed", sa.Boolean),
    sa.Column("entrant_id", sa.ForeignKey("entrants.id")),
    sa.Column("board_id", sa.ForeignKey("boards.id")),
    sa.Column("figure", sa.Integer),  # such as a place: see StepKind
    _required("at", sa.DateTime),
    _required("day", sa.Integer),  # with the next, where it stands among the results
    _required("last_result_id", sa.Integer),
)

TOURNAMENT_TABLES = (tournaments, entrants, rounds, boards, ladder_steps)

# Like a tournament's rows, these five stay. Their players may have been merged since.
teams = _numbered_table(
    "teams",
    _server(),
    _required("name", sa.Text),
    _required("is_listed", sa.Boolean),
    _flag("is_retired", False),
    sa.Column("captain_id", sa.Integer),  # a player
    _required("boards", sa.Integer),
    sa.Column("tolerance", sa.Integer),  # rating points; null if the order is free
    _required("order_by", sa.Text),  # which rating that goes by
    _required("pool", sa.Text),
    sa.Column("channel_id", sa.BigInteger),
    sa.Index("teams_by_server", "server_id"),
)

squads = _numbered_table(
    "squads",
    _server(),
    sa.Column("team_id", sa.ForeignKey("teams.id"), nullable=False, index=True),
    sa.Column("player_id", sa.Integer, nullable=False, index=True),
    _required("is_listed", sa.Boolean),
)

team_events = _numbered_table(
    "team_events",
    _server(),
    _required("name", sa.Text),
    _required("is_listed", sa.Boolean),
    _required("system", sa.Text),
    _required("team_ids", sa.JSON),  # by seed
    _required("pool", sa.Text),
    _required("day", sa.Integer),
    _required("tiebreaks", sa.JSON),
    sa.Column("channel_id", sa.BigInteger),
)

matches = _numbered_table(
    "matches",
    _server(),
    _required("is_listed", sa.Boolean),
    # Null for another club, and in a knockout until somebody is put on a board.
    sa.Column("home_id", sa.ForeignKey("teams.id")),
    sa.Column("away_id", sa.ForeignKey("teams.id")),
    sa.Column("opponent", sa.Text),  # that other club's team
    sa.Column("day", sa.Integer),
    sa.Column("details", sa.Text),  # such as the time and the place
    _required("boards", sa.Integer),
    sa.Column("home_has_white", sa.Boolean),  # on board 1; null if that is not known
    sa.Column("event_id", sa.ForeignKey("team_events.id")),
    sa.Column("round", sa.Integer),
    sa.Column("pool", sa.Text),  # of its event, once that is called off
    sa.Index("matches_by_server", "server_id"),
)

match_boards = _numbered_table(
    "match_boards",
    _server(),
    sa.Column("match_id", sa.ForeignKey("matches.id"), nullable=False, index=True),
    _required("number", sa.Integer),
    sa.Column("home_id", sa.Integer, index=True),  # players
    sa.Column("away_id", sa.Integer, index=True),
    sa.Column("result_id", sa.Integer, index=True),
    sa.Column("marks", sa.Text),  # home's and away's, where no result settles it
)

TEAM_TABLES = (teams, squads, team_events, matches, match_boards)

# Who has said that they can play in a match, or cannot.
availability = sa.Table(
    "availability",
    metadata,
    sa.Column("match_id", sa.ForeignKey("matches.id"), primary_key=True),
    sa.Column("player_id", sa.Integer, primary_key=True, autoincrement=False, index=True),
    _server(),
    _required("answer", sa.Text),
)

# How far two opponents have come in finding a time. The board is their pairing's first.
appointments = sa.Table(
    "appointments",
    metadata,
    sa.Column("board_id", sa.ForeignKey("boards.id"), primary_key=True),
    _server(),
    sa.Column("offered_by", sa.Integer),  # an entrant
    sa.Column("offered_at", sa.DateTime),
    sa.Column("offers", _MostlyEmpty(list)),  # Unix times
    sa.Column("agreed", sa.DateTime),
    _flag("is_closed", False),  # its messages say that there is nothing left to arrange
    sa.Index("open_appointments", "is_closed", "server_id"),
)

# In which a member last wrote the times that they offer.
time_zones = sa.Table("time_zones", metadata, _user(primary_key=True), _required("zone", sa.Text))

# Games on Lichess that members ask each other for, outside any tournament.
friendlies = _numbered_table(
    "friendlies",
    _server(),
    _required("channel_id", sa.BigInteger),
    _required("state", sa.Text),
    sa.Column("challenger_id", sa.BigInteger, nullable=False, index=True),
    sa.Column("opponent_id", sa.BigInteger, index=True),  # null while it is open to anyone
    _required("challenger", sa.Text),  # their names on Discord
    sa.Column("opponent", sa.Text),
    _required("clock", sa.Text),  # such as "10+5" or "3 days"
    _required("pool", sa.Text),
    _required("challenger_is_white", sa.Boolean),
    _required("due_at", sa.DateTime),  # by which it must be accepted, and then begun
    sa.Column("game_id", sa.Text),
    sa.Column("white", sa.Text),  # the Lichess names that it was made for
    sa.Column("black", sa.Text),
    sa.Column("last_result_id", sa.Integer),  # when it was accepted
    sa.Column("result_id", sa.Integer, index=True),
    _flag("is_closed", False),  # it is over, and its messages say so
    sa.Index("open_friendlies", "is_closed", "server_id"),
)

# Made on Lichess for a board. None can be taken back there, so a board may have several.
challenges = sa.Table(
    "challenges",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),  # its game's; after an erasure, its result's source
    _server(),
    sa.Column("board_id", sa.ForeignKey("boards.id"), nullable=False, index=True),
    _required("white", sa.Text),  # the Lichess names that it was made for
    _required("black", sa.Text),
    _required("white_id", sa.Integer),  # the entrant whose name `white` was
    _required("clock", sa.Text),
    sa.Column("watched_until", sa.DateTime, index=True),  # null once its game has ended
)

# Derived: all of it can be rebuilt from the results.
standings = sa.Table(
    "standings",
    metadata,
    sa.Column("player_id", sa.Integer, sa.ForeignKey("players.id"), primary_key=True),
    sa.Column("pool", sa.Text, primary_key=True),
    _required("rating", sa.Double),
    _required("games", sa.Integer),
    _required("wins", sa.Integer),
    _required("draws", sa.Integer),
    _required("last_day", sa.Integer),
    _required("steps", sa.LargeBinary),
)

reviews = sa.Table(
    "reviews",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("search_key", sa.Text, index=True),  # moves, engine and effort; null for Lichess's
    _required("game", sa.JSON),
    _required("analysis", sa.JSON),
    sa.Column("white_account", sa.Text, index=True),
    sa.Column("black_account", sa.Text, index=True),
    _required("created_at", sa.DateTime),
    sa.Column("used_at", sa.DateTime, nullable=False, index=True),
)

# Who asked for a review, and which side they say they played.
readers = sa.Table(
    "readers",
    metadata,
    _user(primary_key=True),
    sa.Column("review_id", sa.Text, primary_key=True, index=True),
    sa.Column("played_white", sa.Boolean),
)

# Side lines that a member wants in their PGN download, as `SideLine` writes them.
kept_lines = sa.Table(
    "kept_lines",
    metadata,
    _user(primary_key=True),
    sa.Column("review_id", sa.Text, primary_key=True, index=True),
    sa.Column("line", sa.Text, primary_key=True),
    _required("created_at", sa.DateTime),
)

# Where a review's message has been open to all: a server, or a channel outside one.
EVERYWHERE = 0  # for reviews from before that was noted
showings = sa.Table(
    "showings",
    metadata,
    sa.Column("review_id", sa.Text, primary_key=True),
    sa.Column("place_id", sa.BigInteger, primary_key=True, autoincrement=False),
)

accounts = sa.Table(
    "accounts",
    metadata,
    _user(primary_key=True),
    sa.Column("site", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False, index=True),  # in lower case
    sa.Column("code", sa.Text),  # for the member to put in that profile
    _flag("is_proven", False),
)


ACCOUNT = accounts.c.site + ":" + accounts.c.name


def linked_by(user_id: int | sa.ColumnElement[Any]) -> sa.Select[str]:
    """Their accounts, such as "lichess:ann"."""
    return sa.select(ACCOUNT).where(accounts.c.user_id == user_id)


followers = sa.Table(
    "followers",
    metadata,
    _user(primary_key=True),
    _required("since", sa.DateTime),
    _required("speeds", sa.JSON),
    _required("served_at", sa.DateTime),  # when one of their games was last reviewed
    sa.Column("dm_at", sa.DateTime),  # when the next daily message is due; null for none
    sa.Column("told_at", sa.DateTime),  # the last one
    _flag("dm_refused", False),
)

# One for each linked account of a follower.
feeds = _numbered_table(
    "feeds",
    _user(),
    _required("site", sa.Text),
    _required("name", sa.Text),
    sa.Column("mark", _MostlyEmpty(dict)),  # how far it has been read; null before the first time
    sa.Column("speeds_read", _MostlyEmpty(list)),  # those whose latest games have been fetched
    sa.Column("due_at", sa.DateTime, index=True),  # null: ask no more
    sa.Column("asked_at", sa.DateTime),
    _required("idle", sa.Integer),  # answers in a row that had no game
    sa.Column("problem", sa.Text),
    sa.UniqueConstraint("user_id", "site", name="one_feed_per_site"),
)

# Followed games that wait for their review.
backlog = sa.Table(
    "backlog",
    metadata,
    _user(primary_key=True),
    sa.Column("url", sa.Text, primary_key=True),
    _required("account", sa.Text),
    _required("speed", sa.Text),
    _required("ended_at", sa.DateTime),
    _required("failures", sa.Integer),
    _required("due_at", sa.DateTime),
    _required("content", sa.LargeBinary),  # as the site gave it, until an opponent is erased
)

# Reviews that turned out to be a member's, and have yet to be summed up in `played`.
unread = sa.Table(
    "unread",
    metadata,
    _user(primary_key=True),
    sa.Column("review_id", sa.Text, primary_key=True),
    _required("stamp", sa.Text),  # changes if it is noted again while it is being read
)


def _awaits(what: str) -> sa.Column[bool]:
    """Work for the background. Rows that await "reasons" have explanations never checked."""
    never = sa.false()
    return sa.Column(f"awaits_{what}", sa.Boolean, nullable=False, server_default=never, index=True)


# A member's side of a reviewed game, in figures. It outlives the review.
MOST_PLAYED = 1000  # for each member
played = _numbered_table(
    "played",
    _user(),
    sa.Column("review_id", sa.Text, nullable=False, index=True),
    _required("fingerprint", sa.Text),
    _required("depth", sa.Integer),
    sa.Column("account", sa.Text),
    _required("is_claimed", sa.Boolean),  # by their own word, so it stays theirs without a link
    _required("is_followed", sa.Boolean),
    _required("added_at", sa.DateTime),
    _required("ended_at", sa.DateTime),
    sa.Column("url", sa.Text),
    _required("figures", sa.JSON),
    sa.Column("best_move", _MostlyEmpty(dict)),
    _flag("is_against_a_bot", False),  # it gives cards, and counts in no figure
    _awaits("reasons"),
    sa.Column("opening", sa.JSON(none_as_null=True)),  # an OpeningLine, if it has one
    _awaits("moves"),  # from before `opening`, and the opponent's figures, were kept
    _awaits("repertoire"),  # it is yet to be looked through for a slip
    sa.Index("played_by_member", "user_id", "ended_at"),
    sa.Index("played_by_moves", "user_id", "fingerprint"),
)

mistakes = _numbered_table(
    "mistakes",
    sa.Column("played_id", sa.ForeignKey("played.id"), nullable=False, index=True),
    sa.Column("kind", sa.Text),  # of the first reason
    _required("is_missed", sa.Boolean),
    _required("points", sa.Double),  # of win chance
    sa.Column("awaits_search", sa.Boolean, nullable=False, index=True),
    _required("moment", sa.JSON),
)

cards = _numbered_table(
    "cards",
    _user(),
    _required("position", sa.Text),  # a digest
    sa.Column("played_id", sa.Integer),  # which may be gone
    sa.Column("account", sa.Text),  # the link that it depends on
    sa.Column("kind", sa.Text),
    _required("is_missed", sa.Boolean),
    _required("dated", sa.DateTime),  # by its game
    sa.Column("tried_at", sa.DateTime),
    sa.Column("due_at", sa.DateTime),  # null while it is new
    _required("stability", sa.Double),  # in days
    _required("is_solved", sa.Boolean),
    sa.Column("memory", _MostlyEmpty(dict)),  # as fsrs writes it
    sa.Column("attempt", _MostlyEmpty(dict)),
    _required("exercise", sa.JSON),
    _awaits("reasons"),
    sa.Column("origin", sa.Text, nullable=False, server_default="game"),
    sa.UniqueConstraint("user_id", "position", name="one_card_per_position"),
)

# How a member's training goes from day to day.
habits = sa.Table(
    "habits",
    metadata,
    _user(primary_key=True),
    _required("habit", sa.JSON),
)

# One for each linked account of a member who has looked at their openings.
history_feeds = sa.Table(
    "history_feeds",
    metadata,
    _user(primary_key=True),
    sa.Column("site", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    _required("wanted_at", sa.DateTime),
    sa.Column("due_at", sa.DateTime, index=True),  # null: it has been read
    sa.Column("mark", _MostlyEmpty(dict)),
    sa.Column("problem", sa.Text),
)

# Their latest games on those accounts, which no engine has seen. MOST_PLAYED for each member.
history = sa.Table(
    "history",
    metadata,
    _user(primary_key=True),
    sa.Column("digest", sa.Text, primary_key=True),  # of its link
    _required("account", sa.Text),
    sa.Column("url", sa.Text),
    _required("fingerprint", sa.Text),
    _required("ended_at", sa.DateTime),
    _required("opponent", sa.Text),
    sa.Column("rating", sa.Integer),
    sa.Column("score", sa.Double),
    _required("opening", sa.JSON),
)

# Moves that the engine faults, and that a member has chosen all the same.
on_purpose = sa.Table(
    "on_purpose",
    metadata,
    _user(primary_key=True),
    sa.Column("position", sa.Text, primary_key=True),  # a key
    sa.Column("move", sa.Text, primary_key=True),
)

# A repertoire is the sum of its parts: a file, a study, adopted moves, or what a coach has set.
repertoire_parts = _numbered_table(
    "repertoire_parts",
    _user(index=True),
    _required("is_white", sa.Boolean),
    _required("title", sa.Text),
    sa.Column("source", sa.Text),  # a later part from the same one takes its place
    _required("plies", sa.Integer),
    _required("content", sa.LargeBinary),
    _required("chosen", sa.Text),  # the member's moves in it, each after its position's key
    # While the coach who set it is theirs.
    sa.Column("server_id", sa.BigInteger, index=True),
    sa.Column("coach_id", sa.BigInteger, index=True),
)

# Members who let a server's other members see their openings.
shared_openings = sa.Table("shared_openings", metadata, _server_key(), _user(primary_key=True))


# Members who have opted in to a server's puzzles and digest.
participants = sa.Table(
    "participants", metadata, _server_key(), _user(primary_key=True), _required("name", sa.Text)
)

puzzles = _numbered_table(
    "puzzles",
    _server(),
    sa.Column("user_id", sa.BigInteger, index=True),  # who shared it, or whose game it is from
    _required("position", sa.Text),
    sa.Column("day", sa.Integer),  # for a puzzle of the day
    sa.Column("account", sa.Text),  # the sharer's, if it is a good move of their own
    _required("channel_id", sa.BigInteger),
    sa.Column("message_id", sa.BigInteger),
    _required("created_at", sa.DateTime),
    _required("exercise", sa.JSON),
    sa.Column("review_id", sa.Text),  # of its game, which may be gone
    _awaits("reasons"),
    sa.Index("puzzles_by_server", "server_id", "id"),
)

# What is left of a puzzle that was taken down or erased.
WITHDRAWN: dict[str, Any] = {
    "user_id": None,
    "account": None,
    "position": "",
    "exercise": {},
    "review_id": None,
}

solvers = sa.Table(
    "solvers",
    metadata,
    sa.Column("puzzle_id", sa.ForeignKey("puzzles.id"), primary_key=True),
    _user(primary_key=True, index=True),
    sa.Column("outcome", sa.Text),
    _required("at", sa.DateTime),
    _required("attempt", sa.JSON),
)

coaches = sa.Table(
    "coaches",
    metadata,
    _server_key(),
    _user(primary_key=True),  # the student
    sa.Column("coach_id", sa.BigInteger, primary_key=True, autoincrement=False, index=True),
    _required("name", sa.Text),
    _required("coach_name", sa.Text),
)

assignments = sa.Table(
    "assignments",
    metadata,
    _server_key(),
    sa.Column("coach_id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("card_id", sa.ForeignKey("cards.id"), primary_key=True, index=True),
    _user(index=True),
    _required("title", sa.Text),
    _required("at", sa.DateTime),
    sa.Column("outcome", sa.Text),
)

# What a posted question or preview needs once it is answered.
drafts = sa.Table(
    "drafts",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("user_id", sa.BigInteger, nullable=False, index=True),
    _required("content", sa.LargeBinary),
    _required("created_at", sa.DateTime),
)

# Reviews that were accepted and have yet to be delivered.
jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    _required("user_id", sa.BigInteger),
    _required("request", sa.JSON),
    _required("destination", sa.JSON),
    _required("created_at", sa.DateTime),
)

# Games handed to workers. The report holds progress, and at last the analysis or an error.
work = sa.Table(
    "work",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    _required("request", sa.JSON),
    _required("report", sa.JSON),
)

notes = sa.Table(
    "notes",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    _required("value", sa.Text),
)

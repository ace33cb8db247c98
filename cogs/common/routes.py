"""Every button, menu and form that the bot posts.

A custom id holds all that its handler needs, so it works after a restart. Posted messages carry
these ids for ever: add routes, but never rename one or change its arguments.
"""

import re
from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any, Generic, TypeVarTuple, cast, get_type_hints

import discord

from bot.app import Kibitz
from bot.club.dates import Order
from bot.club.results.corrections import Ruling
from bot.club.values import Wish
from bot.community.review_access import Access
from bot.errors import KibitzError
from bot.imports.match.answers import QuestionKind, RatingsAre, RepeatAnswer
from bot.review.board_views import Showing
from bot.scoring.labels import Scheme
from bot.teams.values import Availability
from bot.what_if.side_line import SideLine
from cogs.common.review_access import Visit

Interaction = discord.Interaction[Kibitz]
_Args = TypeVarTuple("_Args")
_LOOK, _USE = Access.AS_A_COACH, Access.FULL
_READERS: dict[type, Callable[[str], Any]] = {bool: "1".__eq__, SideLine: SideLine.parse}
_handlers: dict[str, tuple[Callable[..., Awaitable[None]], list[Any]]] = {}


class Route(Generic[*_Args]):
    def __init__(self, name: str, review_access: Access | None = None) -> None:
        """`review_access` is what it takes to the review whose id is the first argument."""
        self._name, self._review_access = name, review_access

    def id(self, *args: *_Args) -> str:
        return ":".join([self._name, *(str(int(a) if isinstance(a, bool) else a) for a in args)])

    def handler(self, handle: Callable[[Interaction, *_Args], Awaitable[None]]) -> None:
        *kinds, _ = list(get_type_hints(handle).values())[1:]
        review_access = self._review_access

        @wraps(handle)
        async def checked(interaction: Interaction, *args: *_Args) -> None:
            if review_access:
                await Visit.of(interaction).require(str(next(iter(args))), review_access)
            await handle(interaction, *args)

        _handlers[self._name] = (checked, kinds)

    def arguments_in(self, custom_id: str) -> tuple[*_Args] | None:
        """None for another route's id."""
        is_its_own = custom_id.startswith(f"{self._name}:")
        return cast(tuple[*_Args], tuple(_read(custom_id)[1])) if is_its_own else None


def as_of(custom_id: str, change_id: int) -> str:
    """For a button that acts on what the ledger held after that change."""
    return f"{custom_id}|@{change_id}"


def drawn_at(interaction: Interaction) -> int:
    """That change's id. One posted without it may be from before any change."""
    data: Any = interaction.data
    found = re.search(r"\|@(\d+)", data["custom_id"])
    return int(found[1]) if found else 0


async def dispatch(interaction: Interaction, custom_id: str) -> None:
    name, args = _read(custom_id)
    await _handlers[name][0](interaction, *args)


def _read(custom_id: str) -> tuple[str, list[Any]]:
    # What follows a bar says when it was drawn, or keeps two ids in one message distinct.
    name, *written = custom_id.partition("|")[0].split(":")
    try:
        pairs = zip(_handlers[name][1], written, strict=True)
        return name, [_READERS.get(kind, kind)(text) for kind, text in pairs]
    except (KeyError, ValueError):
        raise KibitzError("I do not know that button. Run its command again.") from None


# By result id.
CONFIRM = Route[int]("confirm")
DISPUTE = Route[int]("dispute")
WITHDRAW = Route[int]("withdraw")
AGREE = Route[int, Wish, int]("agree")  # to what, and who asked
LET_STAND = Route[int, Wish, int]("let-stand")
CASUAL = Route[int]("casual")
REVIEW_RESULT = Route[int]("review-result")

DISPUTABLE = Route[()]("disputable")  # lists the presser's
PICK_DISPUTABLE = Route[()]("pick-disputable")
LEADERBOARD = Route[str, int, int]("leaderboard")  # pool, season (0: now), page
# Pool, season (0: none, -1: the open one), what it is ranked by, tag, page.
TABLE = Route[str, int, str, str, int]("table")

WHICH_PLAYER = Route[str, int]("which-player")  # draft id, player id (0: a new guest)
SAME_GAME = Route[str, bool]("same-game")  # draft id, is it?
I_AM = Route[int, int]("i-am")  # who may press it, player id
NOT_ME = Route[int, int]("not-me")  # the two who may press it
NEVER_MIND = Route[()]("never-mind")

# By draft id.
ANSWER = Route[str, int]("answer")  # the option's index
PICK = Route[str]("pick")
PICK_PAGE = Route[str, int]("pick-page")
ASK_NAME = Route[str]("ask-name")
GIVE_NAME = Route[str]("give-name")

PASTE = Route[str]("paste")  # the effort, if one was asked for
CANCEL = Route[int, int]("cancel")  # job id, who asked

# By review id. A ply and a side ("white", "black" or "") say where a link pointed.
SCHEME = Route[str, int, str]("scheme", _LOOK)
MOMENTS = Route[str, Scheme, int, str]("moments", _LOOK)
TRY_AGAIN = Route[str, Scheme, str]("try-again", _LOOK)
DEEPER = Route[str, Scheme]("deeper", _USE)
PGN = Route[str, Scheme]("pgn", _LOOK)
INSIGHTS = Route[str, Scheme]("insights", _LOOK)  # as MORE, in messages of earlier releases
COMPARE = Route[str, int]("compare", _LOOK)  # as DISAGREEMENTS, likewise
RATE = Route[str]("rate", _USE)
CLAIM = Route[str, bool]("claim", _USE)  # played White?
STEP = Route[str, Scheme, int, bool]("step", _LOOK)  # ply, seen from White's side?
JUMP = Route[str, Scheme, bool]("jump", _LOOK)
I_PLAYED = Route[str, Scheme, bool]("i-played", _USE)  # White?
NOT_MY_SIDE = Route[str, Scheme]("not-my-side", _USE)
# Ply, side, which line, step (-1: animated).
LINE = Route[str, Scheme, int, bool, Showing, int]("line", _LOOK)
REPLAY = Route[str, Scheme, str]("replay", _LOOK)
WALK_MORE = Route[str, Scheme, int, bool]("walk-more", _LOOK)  # ply, side
GO_TO = Route[str, Scheme, int, bool]("go-to", _LOOK)  # the same
LICHESS = Route[str, int, bool]("lichess", _LOOK)  # the same, for an address too long for a link
MORE = Route[str, Scheme, str]("more", _LOOK)
HEATMAP = Route[str, Scheme, str]("heatmap", _LOOK)
DISAGREEMENTS = Route[str, Scheme, str, int]("disagreements", _LOOK)  # page
STOP_DEEPER = Route[str, Scheme, int, int]("stop-deeper", _USE)  # job id, who asked

# By review id, scheme, ply and whose errors come next.
TRY_ERROR = Route[str, Scheme, int, str, str]("puzzle", _LOOK)  # "ask", "hint" or "reveal"
NEXT_ERROR = Route[str, Scheme, int, str]("next-puzzle", _LOOK)
ENTER = Route[str, Scheme, int, str]("enter", _LOOK)
ATTEMPT = Route[str, Scheme, int, str]("attempt", _LOOK)
TRY_PAD = Route[str, Scheme, int, str, str]("try-pad", _LOOK)  # the key

# By review id, scheme, the side at the bottom, and the line.
WHAT_IF = Route[str, Scheme, bool, SideLine]("what-if", _LOOK)
WHAT_IF_PAD = Route[str, Scheme, bool, SideLine, str]("if-pad", _LOOK)  # the key
WHAT_IF_TYPE = Route[str, Scheme, bool, SideLine]("if-type", _LOOK)
WHAT_IF_TYPED = Route[str, Scheme, bool, SideLine]("if-typed", _LOOK)
WHAT_IF_MEANT = Route[str, Scheme, bool, SideLine, int]("if-meant", _LOOK)  # `Meant.since`
WHAT_IF_ENGINE = Route[str, Scheme, bool, SideLine]("if-engine", _LOOK)
WHAT_IF_BEST = Route[str, Scheme, bool, SideLine]("if-best", _LOOK)
WHAT_IF_KEEP = Route[str, Scheme, bool, SideLine, bool]("if-keep", _USE)  # or else drop it
WHAT_IF_SHOW = Route[str, Scheme, bool, SideLine]("if-show", _USE)

PLAY_FROM = Route[str, Scheme, int]("play-from", _LOOK)  # review id, ply
PLAY_ON = Route[str, int]("play-on", _LOOK)  # the same, in messages of earlier releases
PLAY_ENTER = Route[str]("play-enter")  # draft id
PLAY_MOVE = Route[str]("play-move")
PLAY_PAD = Route[str, int, str]("play-pad")  # draft id, its serial, the key
PLAY_HINT = Route[str, int]("play-hint")
PLAY_TAKE_BACK = Route[str, int]("play-take-back")
PLAY_RESIGN = Route[str, int]("play-resign")
PRACTISE = Route[()]("practise")  # as TRAIN, in messages of the first release
HELP = Route[()]("help")
ERASE = Route[bool]("erase")  # sure?

# For organisers.
UNDO = Route[int]("undo")  # change id
UNDO_ANYWAY = Route[int]("undo-anyway")
HISTORY = Route[int, int]("history")  # result id (0: all), page
PENDING = Route[int]("pending")  # page
SETTLE = Route[()]("settle")
RULING = Route[Ruling]("ruling")
CLAIMS = Route[int]("claims")  # page
JUDGE_CLAIMS = Route[bool]("judge-claims")  # approve?
NOT_DOUBLES = Route[int]("not-doubles")  # the merge's change id
APPROVE_SHOWN = Route[()]("approve-shown")
ROSTER = Route[str, int]("roster")  # tag, page
ERASE_GUEST = Route[int, bool]("erase-guest")  # player id, with their games?
SETUP = Route[str]("setup")  # the step ("": the list of them)
SETUP_FORM = Route[str]("setup-form")
DATE_ORDER = Route[Order, str]("date-order")  # where it was asked: "setup", "file" or a draft id
SHEET = Route[int, str]("sheet")  # the day played (0: not given), pool
EDIT_SHEET = Route[str]("edit-sheet")  # draft id, like those below
IDENTIFY = Route[str]("identify")
COMMIT = Route[str, bool]("commit")  # count repeats too?
DISCARD = Route[str]("discard")
ALL_NAMES = Route[str, bool]("all-names")  # as proposed? Or else they are new
VERDICTS = Route[str]("verdicts")
ALL_GAMES = Route[str, RepeatAnswer]("all-games")
VOID_DROPPED = Route[str]("void-dropped")
TAKE_RATINGS = Route[str]("take-ratings")
RATINGS_ARE = Route[str, RatingsAre]("ratings-are")
CHOOSE = Route[str, QuestionKind]("choose")
CHOOSE_FOR_ALL = Route[str, QuestionKind, str]("choose-for-all")  # the answer
LEFT_OUT = Route[str]("left-out")
CLOSE_SEASON = Route[str]("close-season")

# Tournaments, by their id. What follows is a round's number, a board's id or a page, as named.
JOIN = Route[int, bool]("join")  # or else leave
ENTER_PLAYER = Route[int, int, int]("enter-player")  # player id, rating (0: the club's)
CHECK_IN = Route[int, int]("check-in")  # round
CHECK_IN_OTHERS = Route[int, int]("check-in-others")  # round
PAIR = Route[int]("pair")
FINISH = Route[int]("finish")
LET_LEAVE = Route[int, int]("let-leave")  # the entry
CHANGE_RULES = Route[str]("change-rules")  # draft id
BOARDS = Route[int, int, int]("boards")  # round, page
CHANGE_BOARD = Route[int, int, int, int]("change-board")  # round, White's and Black's entries
MY_GAME = Route[int, int]("my-game")  # round
BOARD_RESULT = Route[int, int, float]("board-result")  # board, the presser's score
NO_SHOW = Route[int, int]("no-show")  # board
CHALLENGE = Route[int, int]("challenge")  # board
ENTER_RESULTS = Route[int, int, int]("enter-results")  # round, page
PICK_BOARD = Route[int]("pick-board")
SET_RESULT = Route[int, int, str]("set-result")  # board, each side's mark ("": none)
GRANT_FORFEIT = Route[int, int, str]("grant-forfeit")  # board, each side's mark
STANDINGS = Route[int, int]("standings")  # page
CROSSTABLE = Route[int, int, int]("crosstable")  # page, which columns
TIEBREAKS = Route[int]("tiebreaks")
PRINT = Route[int, int]("print")  # round (0: the standings)
OPEN_CHECK_IN = Route[int, int]("open-check-in")  # round
EXCUSE_ME = Route[int, int]("excuse-me")  # round
BRACKET = Route[int, int]("bracket")  # which part
# The board is a pairing's first.
OFFER_TIMES = Route[int, int]("offer-times")
OFFERED_TIMES = Route[int, int]("offered-times")
ACCEPT_TIME = Route[int, int, int]("accept-time")  # board, Unix time
SURNAMES = Route[int]("surnames")
SURNAMES_FORM = Route[int]("surnames-form")

# Ladders, by their id.
LADDER = Route[int, int]("ladder")  # page
LADDER_JOIN = Route[int]("ladder-join")
LADDER_WHOM = Route[int]("ladder-whom")
LADDER_CHALLENGE = Route[int]("ladder-challenge")
LADDER_LEAVE = Route[int]("ladder-leave")
LADDER_ORDER = Route[int, bool]("ladder-order")  # is a name that is like a known one new?
# And by a challenge's board.
LADDER_ACCEPT = Route[int, int]("ladder-accept")
LADDER_DECLINE = Route[int, int, bool]("ladder-decline")  # sure?
LADDER_WITHDRAW = Route[int, int]("ladder-withdraw")
LADDER_CLAIM = Route[int, int]("ladder-claim")
LADDER_DISPUTE = Route[int, int]("ladder-dispute")
LADDER_RULING = Route[int, int, str]("ladder-ruling")  # each side's mark ("": more time)

SERIES = Route[int, int]("series")  # one of its tournaments, page

# By a team match's id.
TEAM_MATCH = Route[()]("team-match")  # a menu of them
AM_FREE = Route[int, int, Availability]("am-free")  # the day that was shown (0: none)
LINE_UP = Route[int]("line-up")
LINE_UP_FORM = Route[int, int]("line-up-form")  # team id
ENTER_CARD = Route[int]("enter-card")
CARD_FORM = Route[int, int]("card-form")  # (0: whichever it fits), the day (0: not given)
# By the draft id of a card's preview.
CARD_ANSWER = Route[str, str, int]("card-answer")  # the question's key, the answer
CARD_CHOICE = Route[str, str]("card-choice")  # the same, from a menu
RECORD_CARD = Route[str, str]("record-card")  # the preview's checksum
TEAM_TABLE = Route[int, int]("team-table")  # a team event, its round (0: the one in play)
IMPORT_LICHESS = Route[str, str]("import-lichess")  # "tournament" or "swiss", and its id

PAGE_ON = Route[bool, bool]("page-on")  # with full names? live too?
KEEP_OFF_PAGE = Route[bool]("keep-off-page")  # the presser's name; or else no longer

# By a friendly's id.
ACCEPT_FRIENDLY = Route[int, bool]("accept-friendly")  # rated?
CALL_OFF_FRIENDLY = Route[int]("call-off-friendly")

# By the draft id of a round's preview.
PUBLISH = Route[str]("publish")
PAIR_AGAIN = Route[str, str]("pair-again")  # after what: see cogs/tournament/pairing.py
OTHER_SECTION = Route[str, int]("other-section")  # its id
BY_HAND = Route[str]("by-hand")
BY_HAND_FORM = Route[str]("by-hand-form")

FOLLOW = Route[()]("follow")
FOLLOW_STATUS = Route[()]("follow-status")
FOLLOW_SPEEDS = Route[()]("follow-speeds")
FOLLOW_DM = Route[bool]("follow-dm")  # wanted?
UNFOLLOW = Route[()]("unfollow")
PROVE = Route[str]("prove")  # the site
CHECK_PROOF = Route[str]("check-proof")

# By whose progress it is.
PROGRESS = Route[int]("progress")
PROGRESS_SPLITS = Route[int]("progress-splits")
PROGRESS_COMPARED = Route[int]("progress-compared")
PROGRESS_GAMES = Route[int, int]("progress-games")  # page
PROGRESS_KINDS = Route[int]("progress-kinds")
POSITIONS = Route[int, str, int]("positions")  # the weakness, which of its positions
PICK_WEAKNESS = Route[int]("pick-weakness")

# By whose openings they are. A position is a key, and a move is in UCI.
OPENINGS = Route[int]("progress-openings")
TREE = Route[int, bool, str]("tree")  # as White?
PICK_BRANCH = Route[int, bool]("pick-branch")
REPEATED_ERROR = Route[int, str, str]("repeated-error")  # with no position, the first
ON_PURPOSE = Route[str, str, bool]("on-purpose")  # of the presser's; or else no longer
PRACTISE_ERROR = Route[str, str]("practise-error")
SHARE_OPENINGS = Route[bool]("share-openings")  # or else stop
OPENINGS_SHARING = Route[()]("openings-sharing")

# The presser's own, by whether it is White's.
REPERTOIRES = Route[()]("repertoires")
REPERTOIRE = Route[bool]("repertoire")
REPERTOIRE_MOVES = Route[bool, str]("repertoire-moves")  # a position's key
PICK_REPERTOIRE_MOVE = Route[bool]("pick-repertoire-move")
ADOPT = Route[bool]("adopt")
EXPORT_REPERTOIRE = Route[bool]("export-repertoire")
REPERTOIRE_PARTS = Route[bool]("repertoire-parts")
PICK_PART = Route[bool]("pick-part")
REMOVE_PART = Route[bool, int]("remove-part")
# Draft id, colour ("": each chapter's own), replace all?, the latest part when it was drawn.
KEEP_REPERTOIRE = Route[str, str, bool, int]("keep-repertoire")

# By pile: a `Pile`'s key, which is "" for a member's whole deck, or CLUB_PILE for puzzles.
CLUB_PILE = "club"
TRAIN = Route[str]("train")
SET_SUMMARY = Route[str]("set-summary")
SOLVE = Route[str, int]("solve")  # the card's or the puzzle's id
DROP_CARD = Route[str, int]("drop-card")
SOLVE_PAD = Route[str, int, int, str]("solve-pad")  # that id, the attempt's serial, the key
PICK_MOVE = Route[str, int, int]("pick-move")  # a menu, in messages of earlier releases
TYPE_MOVE = Route[str, int, int]("type-move")
TYPED_MOVE = Route[str, int, int]("typed-move")
HINT = Route[str, int, int]("hint")
GIVE_UP = Route[str, int, int]("give-up")

TOGETHER = Route[()]("together")
OPT_IN = Route[bool]("opt-in")  # or else out
SOLVERS = Route[()]("solvers")
PREVIEW_DIGEST = Route[()]("preview-digest")
SHARE = Route[str, Scheme, int, bool]("share", _USE)  # review id, ply, opt in as well?
UNSHARE = Route[int]("unshare")  # puzzle id
INVITE = Route[()]("invite")
PART_COACH = Route[()]("part-coach")  # for organisers
COACH = Route[int]("coach")  # page of the assignments
END_COACHING = Route[int]("end-coaching")  # the coach
DROP_STUDENT = Route[int]("drop-student")
PICK_STUDENT = Route[()]("pick-student")
ASSIGN_MOMENT = Route[str, Scheme, int]("assign-moment", _LOOK)  # review id, ply
ASSIGN_MISTAKE = Route[int, int]("assign-mistake")  # whose it is, its id
ASSIGN_TO = Route[str, bool]("assign-to")  # draft id, all students?

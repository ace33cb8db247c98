"""A team match's boards as lines, and the preview of its card."""

from discord import ButtonStyle

from bot.club.dates import spelt_out
from bot.club.settings import UNRATED
from bot.club.values import Player, State
from bot.imports.cards.draft import NEW, CardQuestion, CardTopic
from bot.imports.cards.service import CardPreview
from bot.teams.values import HOME, MatchBoard, TeamMatch
from bot.tournaments.printouts import marks_text
from cogs.common import routes
from cogs.common.replies import (
    AMBER,
    DISCS,
    MOST_OPTIONS,
    Reply,
    add_field,
    button,
    embed,
    listed,
    menu,
    plain,
)

BOARDS_ROOM = 3000
_MOST_BUTTONS = 5


def board_lines(match: TeamMatch) -> str:
    shown = [board for board in match.boards if any(board.players) or board.has_result]
    return listed((_board_line(match, board) for board in shown), BOARDS_ROOM)


def _board_line(match: TeamMatch, board: MatchBoard) -> str:
    home, away = (_seat(player, board) for player in board.players)
    marks, has_white = board.marks or board.reported, match.has_white(HOME, board.number)
    disc = "" if has_white is None else f"{DISCS[has_white]} "
    if not marks and match.opponent and not all(board.players):  # a line-up
        is_away = not board.players[HOME]
        disc = "" if has_white is None else f"{DISCS[has_white != is_away]} "
        return f"`{board.number}` {disc}{away if is_away else home}"
    state = " · waits for an organiser" * bool(board.reported)
    state += " · voided" * (board.result_state is State.VOID)
    between = f"**{marks_text(marks)}**" if marks else "v"
    return f"`{board.number}` {disc}{home} {between} {away}{state}"


def _seat(player: Player | None, board: MatchBoard) -> str:
    if not player:
        return "nobody" if board.marks else "?"
    return plain(player.name) + f" ({player.visiting or 'unrated'})" * player.is_visitor


def card_preview(preview: CardPreview) -> Reply:
    draft_id, plan = preview.draft_id, preview.outcome
    discard = button("Discard", routes.DISCARD.id(draft_id))
    if isinstance(plan, CardQuestion):
        options = list(plan.options.items())
        row = [
            button(said, routes.CARD_ANSWER.id(draft_id, plan.key, own)) for own, said in options
        ]
        if len(row) > _MOST_BUTTONS:
            choices = [(said, str(own)) for own, said in options[-MOST_OPTIONS:]]
            row = [*menu("Choose", routes.CARD_CHOICE.id(draft_id, plan.key), choices)]
        shown = embed(plain(plan.text), colour=AMBER, footer="Nothing is recorded yet.")
        return Reply(shown, [row, [discard]], private=True)
    after = plan.after
    assert after.day
    rated = "Not rated" if plan.pool == UNRATED else f"Rated in the pool {plan.pool}"
    shown = embed(
        f"Preview: {plain(after.title)}",
        f"{'The match' if after.id else 'A new match'} of {spelt_out(after.day)}",
        board_lines(after),
        footer=f"{rated}. "
        + "Visitors stay off the club's tables. " * bool(after.opponent)
        + "Nothing is recorded yet.",
    )
    add_field(shown, "Check", map(plain, plan.notes))
    row = [button("Record", routes.RECORD_CARD.id(draft_id, plan.checksum), ButtonStyle.success)]
    if after.id and not after.event_id:
        row.append(
            button("It is another match", routes.CARD_ANSWER.id(draft_id, CardTopic.MATCH, NEW))
        )
    return Reply(shown, [[*row, discard]], private=True)

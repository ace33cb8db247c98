"""One repeated error at a time: the better move, the games, and saying that it is meant."""

import asyncio
from collections.abc import Sequence

import chess
from discord import ButtonStyle

from bot.commentary.english.phrases import side_name
from bot.games.opening_line import board_after
from bot.games.openings import name_of
from bot.openings.repeats import RepeatedError
from bot.openings.service import MemberOpenings
from bot.pictures.board import view_picture
from bot.review.board_views import choice
from bot.review.review import GLYPHS
from bot.review.wording import described
from bot.scoring.rounding import whole
from bot.text import counted
from bot.training.figures import SCHEME
from cogs.common import routes
from cogs.common.past_games import game_line, moves_text, tally_text
from cogs.common.replies import Reply, Row, Upload, add_field, button, embed, plain
from cogs.common.responding import browse, browses
from cogs.common.routes import Interaction
from cogs.common.subjects import Subject, subject_of
from cogs.openings.tree import move_text

_MOST_GAMES = 5


async def to_fix(
    interaction: Interaction, subject: Subject, openings: MemberOpenings
) -> list[RepeatedError]:
    """A move that is written in their repertoire is played on purpose too. A coach is not told."""
    errors = [each for each in openings.repeated if not openings.is_on_purpose(each)]
    repertoires = interaction.client.services.openings.repertoires
    chosen = await repertoires.chosen_among(subject.member.id, errors) if subject.is_own else []
    return [each for each in errors if each not in chosen]


def error_line(error: RepeatedError) -> str:
    moves = error.line
    where = f"after {moves_text(moves)}" if moves else "at the start"
    better = _better(error)
    return f"**{_written(error)}** {where}, in {counted(len(error.games), 'game')}. {better}"


def _written(error: RepeatedError) -> str:
    return move_text(error.line, error.move) + GLYPHS[error.label]


@routes.REPEATED_ERROR.handler
async def _show(interaction: Interaction, member_id: int, position: str, move: str) -> None:
    await browse(interaction, _error(interaction, member_id, position, move))


@routes.ON_PURPOSE.handler
@browses
async def _on_purpose(interaction: Interaction, position: str, move: str, is_meant: bool) -> Reply:
    played, member_id = interaction.client.services.openings.played, interaction.user.id
    error = (await played.of(member_id)).repeated_error(position, move)
    await played.set_on_purpose(member_id, error, is_meant)
    return await _error(interaction, member_id, position, move)


async def _error(interaction: Interaction, member_id: int, position: str, move: str) -> Reply:
    subject = await subject_of(interaction, member_id)
    openings = await interaction.client.services.openings.played.of(member_id)
    open_ones, errors = await to_fix(interaction, subject, openings), openings.repeated
    if not position and (first := [*open_ones, *errors][:1]):
        position, move = first[0].position, first[0].move
    error = openings.repeated_error(position, move)
    place, (game, plies) = errors.index(error), error.faulted[0]
    board = board_after(moves := error.line)
    cost = f"The move played gives up about {whole(error.points)} points of win chance, out of 100."
    status = None
    if openings.is_on_purpose(error):
        status = "✓ Played on purpose, so it is not listed as something to fix."
    elif error not in open_ones:
        status = "✓ It is in your repertoire, so it is not listed as something to fix."
    shown = embed(
        f"{_written(error)} as {side_name(error.colour)}, in {counted(len(error.games), 'game')}",
        f"{plain(name)}: {moves_text(moves)}" if (name := name_of(board)) else None,
        _better(error),
        None if error.is_doubtful else cost,
        status,
        footer=f"Repeated error {place + 1} of {len(errors)} · ★ the better move",
    )
    games = [game_line(each) for each in error.games[:_MOST_GAMES]]
    games += [f"…and {len(error.games) - _MOST_GAMES} earlier"] * (len(error.games) > _MOST_GAMES)
    add_field(shown, tally_text(error.games), games)
    played, better = chess.Move.from_uci(error.move), chess.Move.from_uci(error.better)
    view = choice(board, played, _written(error), error.label, better)
    picture = await asyncio.to_thread(view_picture, view, error.colour, ("White", "Black"))
    actions = [
        button("See why", routes.STEP.id(game.review_id or "", SCHEME, plies + 1, error.colour))
    ]
    if subject.is_own and error in open_ones:
        practise = routes.PRACTISE_ERROR.id(error.position, error.move)
        actions.insert(0, button("Practise it", practise, ButtonStyle.primary))
    if subject.is_own and (error in open_ones or openings.is_on_purpose(error)):
        label = "I play this on purpose" if error in open_ones else "List it again"
        meant = routes.ON_PURPOSE.id(error.position, error.move, error in open_ones)
        actions.append(button(label, meant))
    upload = Upload("board.png", picture, described(_written(error), view))
    return Reply(shown, [actions, _turning(member_id, errors, place)], upload)


def _better(error: RepeatedError) -> str:
    better = f"**{move_text(error.line, error.better)}**"
    if error.is_doubtful:
        return f"Only {len(error.faulted)} of its {error.reviews} reviews prefer {better}."
    return f"Better is {better}."


def _turning(member_id: int, errors: Sequence[RepeatedError], place: int) -> Row:
    row = [button("Back", routes.OPENINGS.id(member_id))]
    for label, to in (("Previous", place - 1), ("Next", place + 1)) if errors[1:] else ():
        other = errors[to % len(errors)]
        route = routes.REPEATED_ERROR.id(member_id, other.position, other.move)
        row.append(button(label, route, enabled=0 <= to < len(errors)))
    return row

"""Try again: the position before an error, with the answer hidden."""

import asyncio
from dataclasses import dataclass

import chess
from discord import ButtonStyle

from bot.errors import KibitzError
from bot.games.pgn import read_move
from bot.pictures.board import position_picture
from bot.review import progress, wording
from bot.review.practice import STRENGTHS
from bot.review.review import Review, ReviewedMove
from bot.scoring.labels import Label, Scheme
from bot.tactics.material import piece_in_words
from cogs import _routes as routes
from cogs._cards import BLUE, GREEN, Card, Upload, button, embed, form, menu, plain
from cogs._replies import browse, one_at_a_time, typed, update
from cogs._routes import Interaction
from cogs.review.walk import claim_buttons, own_side

# A deck is whose errors come next: "white", "black", "both", or "mine" across a member's games.
_BOTH, _MINE = "both", "mine"


@dataclass(frozen=True)
class _Puzzle:
    review_id: str
    review: Review
    ply: int
    deck: str

    @property
    def move(self) -> ReviewedMove:
        return self.review.moves[self.ply - 1]

    @property
    def args(self) -> tuple[str, Scheme, int, str]:
        return self.review_id, self.review.scheme, self.ply, self.deck


async def _load(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, deck: str
) -> _Puzzle:
    review = await interaction.client.services.reviewer.load(review_id, scheme)
    return _Puzzle(review_id, review, ply, deck)


def _errors(review: Review, deck: str) -> list[int]:
    """The plies to practise. Inaccuracies count only where there is nothing worse."""
    errors = [
        move
        for move in review.moves
        if move.is_error and move.better and deck in (_BOTH, chess.COLOR_NAMES[move.colour])
    ]
    return [m.ply for m in [m for m in errors if m.label is not Label.INACCURACY] or errors]


@routes.TRY_AGAIN.handler
async def _start(
    interaction: Interaction, review_id: str, scheme: Scheme, linked_side: str
) -> None:
    async def card() -> Card:
        review = await interaction.client.services.reviewer.load(review_id, scheme)
        own = await own_side(interaction, review_id, review)
        deck = (linked_side or _BOTH) if own is None else chess.COLOR_NAMES[own]
        deck = deck if _errors(review, deck) else _BOTH
        if not (plies := _errors(review, deck)):
            raise KibitzError("This game has no error to try again.")
        return await _card(_Puzzle(review_id, review, plies[0], deck))

    await browse(interaction, card())


@routes.PRACTISE.handler
async def _practise(interaction: Interaction) -> None:
    await browse(interaction, _next_of_mine(interaction, None))


@routes.NEXT_PUZZLE.handler
async def _next(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, deck: str
) -> None:
    async def card() -> Card:
        if deck == _MINE:
            return await _next_of_mine(interaction, (review_id, ply))
        review = await interaction.client.services.reviewer.load(review_id, scheme)
        if not (later := [each for each in _errors(review, deck) if each > ply]):
            raise KibitzError("That was the last one in this game.")
        return await _card(_Puzzle(review_id, review, later[0], deck))

    await update(interaction, card())


async def _next_of_mine(interaction: Interaction, last: tuple[str, int] | None) -> Card:
    store = interaction.client.services.reviewer.store
    games = await progress.played_games(store, interaction.user.id)
    mistakes = [(game.review_id, ply) for game in reversed(games) for ply in game.mistakes]
    if not (left := mistakes[mistakes.index(last) + 1 :] if last in mistakes else mistakes):
        raise KibitzError("There are no more mistakes to practise. Review another game.")
    review_id, ply = left[0]
    return await _card(await _load(interaction, review_id, progress.SCHEME, ply, _MINE))


@routes.PUZZLE.handler
async def _show(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, deck: str, stage: str
) -> None:
    async def card() -> Card:
        puzzle = await _load(interaction, review_id, scheme, ply, deck)
        board, best = puzzle.move.board, puzzle.move.line[0]
        if stage == "hint":
            piece = piece_in_words(board, best.from_square)
            return await _card(puzzle, f"Hint: move {piece}.")
        if stage == "reveal":
            line = wording.line_text(board, puzzle.move.line[:6])
            return await _card(puzzle, f"The engine plays **{puzzle.move.better}**: {line}", best)
        return await _card(puzzle)

    await update(interaction, card())


@routes.ENTER.handler
async def _enter(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, deck: str
) -> None:
    await ask_for_move(interaction, routes.ATTEMPT.id(review_id, scheme, ply, deck))


async def ask_for_move(interaction: Interaction, custom_id: str) -> None:
    box = form("Your move", custom_id, "Move", placeholder="Nf3, exd5, O-O or e2e4", max_length=20)
    await interaction.response.send_modal(box)


@routes.ATTEMPT.handler
async def _attempt(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, deck: str
) -> None:
    async def card() -> Card:
        puzzle = await _load(interaction, review_id, scheme, ply, deck)
        board = puzzle.review.game.board(ply - 1)
        tried = read_move(board, typed(interaction))
        written = wording.line_text(board, [tried])
        if tried == puzzle.move.move:
            return await _card(
                puzzle, f"✗ **{written}** is the game's move. Look for a better one."
            )
        grade = await interaction.client.services.coach.grade(board, tried, puzzle.move.before.best)
        if grade.is_right:
            same = tried == puzzle.move.line[0]
            praise = "the engine's move" if same else f"as good as {puzzle.move.better}"
            return await _card(puzzle, f"✓ **{written}** is right: {praise}.", tried)
        line, score = wording.line_text(board, grade.played.moves[:4]), grade.played.score
        verdict = f"{grade.label.title()}: {line} ({wording.score_text(score)})"
        return await _card(puzzle, f"✗ **{written}** is not the best. {verdict}. Try another.")

    with one_at_a_time(("practice", interaction.user.id)):
        await update(interaction, card())


async def _card(
    puzzle: _Puzzle, status: str | None = None, answer: chess.Move | None = None
) -> Card:
    move, review = puzzle.move, puzzle.review
    side = chess.COLOR_NAMES[move.colour].title()
    shown = embed(
        f"{side} to move",
        f"The game went {move.written}. Find something better.",
        status,
        plain(move.why) if answer and move.why else None,
        colour=GREEN if answer else BLUE,
        footer=wording.title(review.game),
    )
    has_next = puzzle.deck == _MINE or any(p > move.ply for p in _errors(review, puzzle.deck))
    actions = [
        button("Enter move", routes.ENTER.id(*puzzle.args), ButtonStyle.primary),
        button("Hint", routes.PUZZLE.id(*puzzle.args, "hint"), enabled=not answer),
        button("Reveal", routes.PUZZLE.id(*puzzle.args, "reveal"), enabled=not answer),
        button("Next", routes.NEXT_PUZZLE.id(*puzzle.args), enabled=has_next),
    ]
    strengths = [(f"Against {rating}", str(rating)) for rating in STRENGTHS]
    play_on = menu("Play on from here", routes.PLAY_ON.id(puzzle.review_id, move.ply), strengths)
    arrows = [answer] if answer else []
    picture = await asyncio.to_thread(position_picture, move.board, move.colour, arrows)
    return Card(
        shown,
        [actions, play_on, claim_buttons(puzzle.review_id) if puzzle.deck == _BOTH else []],
        Upload("board.png", picture, f"{side} to move. FEN: {move.board.fen()}"),
    )

"""Game + Analysis -> Review. Nothing here needs an engine, so switching scheme is free."""

from collections import Counter
from collections.abc import Iterator, Sequence

import chess

from bot.analysis import Analysis, Evaluation
from bot.games.game import Game
from bot.games.openings import Opening, find_opening
from bot.review.review import Review, ReviewedMove, Side
from bot.scoring.accuracy import average_loss, game_accuracy
from bot.scoring.chances import seen_by
from bot.scoring.labels import MoveFacts, Scheme, label
from bot.scoring.phases import divide, phase_accuracy


def default_scheme(game: Game, analysis: Analysis | None = None) -> Scheme:
    from_lichess = "lichess.org" in (game.url or game.tags.get("Site", ""))
    return Scheme.LICHESS if from_lichess or (analysis and analysis.imported) else Scheme.CHESSCOM


def build_review(game: Game, analysis: Analysis, scheme: Scheme) -> Review:
    boards = list(game.positions())
    opening, division = find_opening(game, boards), divide(boards)
    moves = tuple(_moves(game, analysis, scheme, boards, opening))
    scores, first = [position.score for position in analysis.positions], boards[0].turn
    complete = not (analysis.provisional or game.truncated)
    accuracy = game_accuracy(scores, first) if complete else {}
    phases = phase_accuracy(scores, first, division) if complete else {}

    def side(colour: chess.Color) -> Side:
        return Side(
            game.player(colour),
            accuracy.get(colour),
            average_loss(scores, first, colour) if complete else None,
            Counter(move.label for move in moves if move.colour == colour and move.label),
            {phase: both[colour] for phase, both in phases.items()},
        )

    # Lichess's own name matches its page; any other tag is only somebody's word.
    name = (game.tags.get("Opening") if analysis.imported else None) or opening.name
    return Review(
        game, analysis, scheme, moves, side(chess.WHITE), side(chess.BLACK), name, division
    )


def _moves(
    game: Game, analysis: Analysis, scheme: Scheme, boards: Sequence[chess.Board], opening: Opening
) -> Iterator[ReviewedMove]:
    positions = list(analysis.positions)
    if len(positions) < len(boards) and game.final_score is not None:
        positions.append(Evaluation(game.final_score))
    for ply, move in enumerate(game.moves, 1):
        board, before, after = boards[ply - 1], positions[ply - 1], positions[ply]
        san, mover = board.san(move), board.turn
        only_move = (
            before.best_move is None and not analysis.imported and board.legal_moves.count() == 1
        )
        facts = MoveFacts(
            before=seen_by(mover, before.score),
            after=seen_by(mover, after.score),
            is_best=move == before.best_move or san.endswith("#") or only_move,
            is_book=ply in opening.book_plies,
            number=(ply + 1) // 2 if game.from_standard_start else board.fullmove_number,
            earlier=seen_by(mover, positions[ply - 2].score) if ply > 1 else None,
            rating=game.player(mover).rating,
        )
        labels = {each: label(each, facts) for each in Scheme}
        clock = game.clocks[ply - 1] if ply <= len(game.clocks) else None
        yield ReviewedMove(
            ply, board, move, san, before, after, facts, labels, labels[scheme], clock
        )

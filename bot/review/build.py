"""Game + Analysis -> Review. Nothing here needs an engine, so switching scheme is free."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import chess
from chess.engine import Cp

from bot.analysis import Analysis, Evaluation
from bot.games.game import Game
from bot.games.openings import Opening, find_opening
from bot.review.explain import explain_error, explain_highlight
from bot.review.highlights import highlight
from bot.review.review import Review, ReviewedMove, Side
from bot.scoring.accuracy import average_loss, game_accuracy
from bot.scoring.chances import seen_by
from bot.scoring.labels import Label, MoveFacts, Scheme, label
from bot.scoring.phases import divide, phase_accuracy
from bot.tactics.material import takings

_Moves = tuple[chess.Move, ...]
_SOUND_CENTIPAWNS, _MOST_SOUND_PLIES = 60, 7


def default_scheme(game: Game, analysis: Analysis | None = None) -> Scheme:
    from_lichess = "lichess.org" in (game.url or game.tags.get("Site", ""))
    return Scheme.LICHESS if from_lichess or (analysis and analysis.imported) else Scheme.CHESSCOM


def build_review(game: Game, analysis: Analysis, scheme: Scheme) -> Review:
    boards = list(game.positions())
    opening, division = find_opening(game, boards), divide(boards)
    labelled = list(_labelled(game, analysis, scheme, boards, opening))
    moves = tuple(_explained(game, labelled, move, scheme) for move in labelled)
    scores, first = [position.score for position in analysis.positions], boards[0].turn
    if len(scores) == 2 == len(game.moves) and game.final_score is not None:
        # Lichess leaves a mate out, but here it is that side's only move.
        scores.append(game.final_score)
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


def _labelled(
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
            is_book=ply in opening.book_plies and not san.endswith("#"),
            number=(ply + 1) // 2 if game.from_standard_start else board.fullmove_number,
            earlier=seen_by(mover, positions[ply - 2].score) if ply > 1 else None,
            rating=game.player(mover).rating,
        )
        labels = {each: label(each, facts) for each in Scheme}
        yield ReviewedMove(
            ply,
            board,
            move,
            san,
            before,
            after,
            facts,
            labels,
            labels[scheme],
            clock=game.clocks[ply - 1] if ply <= len(game.clocks) else None,
            just_lost=takings(boards[ply - 2], game.moves[ply - 2]) if ply > 1 else 0,
        )


def _explained(
    game: Game, moves: Sequence[ReviewedMove], move: ReviewedMove, scheme: Scheme
) -> ReviewedMove:
    reply = move.after.best.moves if move.after.best else _sound_play(moves[move.ply :])
    explains_the_end = move.is_error and move.ply == len(moves)
    move = replace(
        move,
        line=_visible(game, move.ply - 1, move.before.best.moves if move.before.best else ()),
        reply=reply if explains_the_end else _visible(game, move.ply, reply),
    )
    if praise := highlight(move):
        labels = {**move.labels, Scheme.CHESSCOM: praise}
        move = replace(move, labels=labels, label=labels[scheme])
        # The centipawn scheme may fault a move that the others praise, and must not do both.
        move = move if move.is_error else replace(move, highlight=praise)
    if move.is_error:
        reason = explain_error(move, reply, _draw(game, move))
    elif move.highlight:
        reason = explain_highlight(move)
    elif move.labels[Scheme.CENTIPAWN] is Label.BLUNDER:
        # In a decided game only that scheme objects, but the motif is a fact under all of them.
        return replace(move, motifs=explain_error(move, reply, None).motifs)
    else:
        return move
    return replace(move, motifs=reason.motifs, why=f"{move.written} {reason.text}")


def _visible(game: Game, ply: int, line: _Moves) -> _Moves:
    """A line that follows the game stops where the game does: it may not have finished."""
    rest = game.moves[ply:]
    return rest if line[: len(rest)] == rest else line


def _sound_play(following: Sequence[ReviewedMove]) -> _Moves:
    """Lichess gives lines only for errors. Moves that kept its score are a line too."""
    line: _Moves = ()
    for move in following[:_MOST_SOUND_PLIES]:
        if move.before.best:
            return line + move.before.best.moves
        if move.facts.centipawns_lost > _SOUND_CENTIPAWNS or move.facts.misses_mate:
            break
        line += (move.move,)
    return line


def _draw(game: Game, move: ReviewedMove) -> str | None:
    if abs(move.facts.after.score(mate_score=1000)) > 20 or move.facts.before < Cp(0):
        return None
    board = game.board(move.ply)
    if board.is_stalemate():
        return "gives stalemate"
    if board.is_insufficient_material():
        return "leaves too little to mate with"
    if board.is_repetition():
        return "repeats the position for a draw"
    if board.is_fifty_moves():
        return "runs into the fifty-move rule"
    return "allows a draw by repetition" if board.can_claim_threefold_repetition() else None

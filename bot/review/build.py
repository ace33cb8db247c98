"""Game + Analysis -> Review. Nothing here needs an engine, so switching scheme is free."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import chess

from bot.analysis import Analysis, Evaluation
from bot.games.game import Game
from bot.games.openings import Opening, find_opening
from bot.review import explain
from bot.review.highlights import highlight
from bot.review.review import Review, ReviewedMove, Side
from bot.scoring.accuracy import average_loss, game_accuracy
from bot.scoring.chances import seen_by
from bot.scoring.labels import Label, MoveFacts, Scheme, label
from bot.scoring.phases import divide, phase_accuracy
from bot.tactics import reasons
from bot.tactics.findings import motifs_of


def build_review(
    game: Game, analysis: Analysis, scheme: Scheme, explained: Sequence[chess.Color] = chess.COLORS
) -> Review:
    """Only the `explained` sides get findings and highlights, which are most of the work."""
    boards = list(game.positions())
    opening, division = find_opening(game, boards), divide(boards)
    labelled = list(_labelled(game, analysis, scheme, boards, opening))
    imported = analysis.imported
    moves = tuple(
        _explained(game, labelled, move, scheme, imported) if move.colour in explained else move
        for move in labelled
    )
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
    name = (game.tags.get("Opening") if imported else None) or opening.name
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
        is_unsearched = before.best_move is None and not analysis.imported
        only_move = is_unsearched and board.legal_moves.count() == 1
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
        clock = game.clocks[ply - 1] if ply <= len(game.clocks) else None
        own = labels[scheme]
        yield ReviewedMove(ply, board, move, san, before, after, facts, labels, own, clock)


def _explained(
    game: Game, moves: Sequence[ReviewedMove], move: ReviewedMove, scheme: Scheme, imported: bool
) -> ReviewedMove:
    # The game's own sound moves come first, so that filling in never makes a sentence worse.
    replies = [explain.sound_play(moves[move.ply :])] if imported else []
    replies += [move.after.best.moves] if move.after.best else []
    decisions = [explain.decision_of(move, reply) for reply in dict.fromkeys(replies or [()])]
    decision = decisions[-1]
    reply = tuple(decision.reply_moves)
    if move.labels[Scheme.CHESSCOM] in (Label.MISTAKE, Label.MISS, Label.BLUNDER):
        lost = decision.material_lost if decision.reply_moves else None
        missed = decision.material_missed if decision.best_moves else None
        facts = replace(move.facts, material_lost=lost, material_missed=missed)
        move = _relabelled(replace(move, facts=facts), label(Scheme.CHESSCOM, facts), scheme)
    explains_the_end = move.is_error and move.ply == len(moves)
    move = replace(
        move,
        line=explain.visible(game, move.ply - 1, tuple(decision.best_moves)),
        reply=reply if explains_the_end else explain.visible(game, move.ply, reply),
    )
    if praise := highlight(move):
        move = _relabelled(move, praise, scheme)
        # The centipawn scheme may fault a move that the others praise, and must not do both.
        move = move if move.is_error else replace(move, highlight=praise)
    if move.is_error:
        found = explain.faults(game, move, decisions)
        why = explain.sentence(move, found)
        return replace(move, findings=found, motifs=motifs_of(found), why=why)
    if move.highlight:
        found = explain.merits(game, move)
        return replace(move, findings=found, why=explain.sentence(move, found))
    if decision.is_a_collapse:
        # In a decided game the chances barely move, but the motif is a fact all the same.
        found = explain.shown(game, move, reasons.blunders(decision))
        return replace(move, findings=found, motifs=motifs_of(found))
    return move


def _relabelled(move: ReviewedMove, chesscom: Label | None, scheme: Scheme) -> ReviewedMove:
    labels = {**move.labels, Scheme.CHESSCOM: chesscom}
    return replace(move, labels=labels, label=labels[scheme])

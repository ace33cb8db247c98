"""Game + Analysis -> Review. Nothing here needs an engine, so switching scheme is free."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import chess

from bot.analysis import Analysis, Evaluation
from bot.games.game import Game
from bot.games.openings import Opening, find_opening
from bot.review import explain
from bot.review.highlights import acclaimed
from bot.review.review import Review, ReviewedMove, Side
from bot.scoring.accuracy import average_loss, game_accuracy
from bot.scoring.chances import gets_mated, seen_by
from bot.scoring.labels import Label, MoveFacts, Scheme, label
from bot.scoring.phases import divide, phase_accuracy
from bot.tactics.decision import is_a_collapse, material_at_stake
from bot.tactics.praise import is_hard_to_find


def build_review(
    game: Game, analysis: Analysis, scheme: Scheme, explained: Sequence[chess.Color] = chess.COLORS
) -> Review:
    """Only the `explained` sides get reasons and highlights, which are most of the work."""
    boards = list(game.positions())
    opening, division = find_opening(game, boards), divide(boards)
    moves = list[ReviewedMove]()
    for move in _labelled(game, analysis, scheme, boards, opening):
        earlier = moves[-2] if len(moves) > 1 else None
        is_wanted = move.colour in explained
        moves.append(with_reasons(game, move, scheme, earlier) if is_wanted else move)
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
        game, analysis, scheme, tuple(moves), side(chess.WHITE), side(chess.BLACK), name, division
    )


def last_move(game: Game, analysis: Analysis, scheme: Scheme) -> ReviewedMove:
    """With its labels, and as yet no reasons."""
    boards = list(game.positions())
    opening = find_opening(game, boards)
    return next(_labelled(game, analysis, scheme, boards, opening, since=len(game.moves) - 1))


def _labelled(
    game: Game,
    analysis: Analysis,
    scheme: Scheme,
    boards: Sequence[chess.Board],
    opening: Opening,
    since: int = 0,
) -> Iterator[ReviewedMove]:
    positions = list(analysis.positions)
    if len(positions) < len(boards) and game.final_score is not None:
        positions.append(Evaluation(game.final_score))
    for ply, move in enumerate(game.moves[since:], since + 1):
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
        reviewed = ReviewedMove(ply, board, move, san, before, after, facts, labels, own, clock)
        yield reviewed if analysis.is_checked else replace(reviewed, is_checked=False)


def with_reasons(
    game: Game, move: ReviewedMove, scheme: Scheme, earlier: ReviewedMove | None = None
) -> ReviewedMove:
    """`earlier` is the same side's move before it."""
    if move.labels[Scheme.CHESSCOM] in (Label.MISTAKE, Label.MISS, Label.BLUNDER):
        # From the main search alone, so that checks which come later change no label.
        line, reply = (each.best.moves if each.best else () for each in (move.before, move.after))
        lost, missed = material_at_stake(move.board, move.move, line, reply)
        facts = replace(move.facts, material_lost=lost, material_missed=missed)
        move = _relabelled(replace(move, facts=facts), label(Scheme.CHESSCOM, facts), scheme)
    line, reply = move.before.longest_line, move.after.longest_line
    explains_the_end = move.is_error and move.ply == len(game.moves)
    move = replace(
        move,
        line=explain.visible(game, move.ply - 1, line),
        reply=reply if explains_the_end else explain.visible(game, move.ply, reply),
    )
    if praise := acclaimed(move, earlier):
        move = _relabelled(move, praise, scheme)
        # The centipawn scheme may fault a move that the others praise, and must not do both.
        is_a_find = not move.is_error and is_hard_to_find(move.board, move.move)
        if is_a_find and (praise is Label.BRILLIANT or explain.decision_of(move).stands_out):
            move = replace(move, highlight=praise)
    if move.highlight:
        found = explain.shown(game, move, explain.merits(move, explain.decision_of(move)))
        return replace(move, reasons=found, why=explain.sentence(move, found))
    # In a decided game the chances barely move, but what a move loses is a fact all the same.
    if move.is_error or is_a_collapse(move.facts) or gets_mated(move.facts.after):
        found = explain.faults(game, move, explain.decision_of(move))
        move = replace(move, motifs=found[0].motifs if found else ())
        move = replace(move, reasons=explain.shown(game, move, found))
    return replace(move, why=explain.sentence(move, move.reasons)) if move.is_error else move


def _relabelled(move: ReviewedMove, chesscom: Label | None, scheme: Scheme) -> ReviewedMove:
    labels = {**move.labels, Scheme.CHESSCOM: chesscom}
    return replace(move, labels=labels, label=labels[scheme])

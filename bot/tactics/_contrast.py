"""The quiet reasons: what really differs between the line played and the best one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import chess

from bot.findings import VALUES, Finding, Kind, Role
from bot.tactics import _features as features
from bot.tactics._flaws import flaws
from bot.tactics._gains import gains, is_traded
from bot.tactics._pressure import defences, pressure
from bot.tactics._threats import is_forcing, relative_rank, winning_captures
from bot.tactics.continuation import Continuation
from bot.tactics.material import after, exchange, is_recapture, lead, takings, value_at
from bot.tactics.scene import Scene

_HORIZON, _FAR, _FURTHEST = 4, 6, 8  # plies
_FORCEFUL = 33  # a weight
_SMALL, _MOST_FOR_A_SMALL_REASON = 25, 300  # a weight, and centipawns

_Measure = Callable[[chess.Board, chess.Color], float]


def _fewer(measure: _Measure) -> _Measure:
    return lambda board, colour: -measure(board, colour)


def _against(measure: _Measure) -> _Measure:
    return lambda board, colour: -measure(board, not colour)


def _development(board: chess.Board, colour: chess.Color) -> float:
    return features.is_castled(board, colour) - features.undeveloped(board, colour).bit_count()


def _centre(board: chess.Board, colour: chess.Color) -> float:
    return features.centre_pawns(board, colour) - features.centre_pawns(board, not colour)


def _sound_pawns(board: chess.Board, colour: chess.Color) -> float:
    return -len(features.weak_pawns(board, colour))


def _pieces(board: chess.Board, _: chess.Color) -> float:
    return (board.occupied & ~board.pawns).bit_count()


def _king_pressure(board: chess.Board, colour: chess.Color) -> float:
    return features.king_attackers(board, colour).bit_count()


# How soon a coach would mention each, and what must differ once both lines have settled.
_REASONS: dict[Kind, tuple[float, _Measure | None]] = {
    Kind.KING_DRAWN_OUT: (56, None),
    Kind.CAPTURE: (54, None),
    Kind.TRAPPED_PIECE: (52, None),
    Kind.MATE_THREAT: (50, None),
    Kind.FORK_THREAT: (44, None),
    Kind.CAPTURING_DEFENDER: (44, None),
    Kind.CHASING_DEFENDER: (44, None),
    Kind.OVERLOADING: (44, None),
    Kind.DEFLECTION: (44, None),
    Kind.INTERMEZZO: (47, None),
    Kind.DISCOVERED_ATTACK: (46, None),
    Kind.DOUBLE_ATTACK: (45, None),
    Kind.KING_CHASED: (34, None),
    Kind.KING_OPENED: (42, _against(features.cover)),
    Kind.STOPS_CASTLING: (42, _against(features.can_get_safe)),
    Kind.PINNED_TARGET: (41, None),
    Kind.TRADES_INTO_PAWN_ENDING: (41, _pieces),
    Kind.TWO_PIECES_FOR_A_ROOK: (55, None),
    Kind.FREES_PAWN: (40, None),
    Kind.GIVES_UP_FIANCHETTO: (39, None),
    Kind.DRIVES_KING_FORWARD: (34, _against(features.king_activity)),
    Kind.PAWN_STORM: (33, None),
    Kind.QUEENS_OFF: (35, _fewer(features.has_queen)),
    Kind.UNPINNING: (32, None),
    Kind.CRAMP: (27, _against(features.mobility)),
    Kind.WRONG_CAPTURE: (30, None),
    Kind.GIVES_UP_CASTLING: (34, features.can_get_safe),
    Kind.PASSED_PAWN: (39, features.passer_strength),
    Kind.PAWN_ADVANCE: (36, features.passer_strength),
    Kind.WEAKENS_KING: (37, features.cover),
    Kind.EXPOSES_KING: (37, None),
    Kind.TRADES_ATTACKER: (37, features.has_queen),
    Kind.KING_ATTACK: (35, _king_pressure),
    Kind.OPPOSITION: (35, None),
    Kind.TEMPO: (24, None),
    Kind.PIN: (33, None),
    Kind.STOPS_PAWN: (32, None),
    Kind.ESCAPE: (31, None),
    Kind.DEFENCE: (31, None),
    Kind.REMOVES_ATTACKER: (31, None),
    Kind.PREVENTION: (48, None),
    Kind.TRADES_WHEN_BEHIND: (30, _pieces),
    Kind.HELPFUL_TRADE: (30, None),
    Kind.SEVENTH_RANK: (29, None),
    Kind.PASSIVE_KING: (29, features.king_activity),
    Kind.ACTIVE_KING: (28, features.king_activity),
    Kind.WEAK_PAWNS: (28, _against(_sound_pawns)),
    Kind.WEAKENS_PAWNS: (28, _sound_pawns),
    Kind.ATTACK: (21, None),
    Kind.OUTPOST: (23, None),
    Kind.TRADES_ACTIVE_PIECE: (25, None),
    Kind.CASTLING: (24, features.is_castled),
    Kind.SLOW_DEVELOPMENT: (23, _development),
    Kind.PAWN_BREAK: (23, None),
    Kind.TRADES_QUEENS: (22, features.has_queen),
    Kind.GIVES_UP_CENTRE: (22, _centre),
    Kind.CENTRE: (22, _centre),
    Kind.GIVES_UP_BISHOP_PAIR: (21, features.has_bishop_pair),
    Kind.BLOCKS_PIECE: (21, features.mobility),
    Kind.PASSIVE_PIECE: (20, features.mobility),
    Kind.SIMPLIFICATION: (20, _fewer(_pieces)),
    Kind.OPEN_FILE: (19, features.open_file_rooks),
    Kind.DEVELOPMENT: (18, _development),
    Kind.BISHOP_PAIR: (22, _against(features.has_bishop_pair)),
    Kind.ACTIVE_PIECE: (16, features.mobility),
    Kind.TRADE: (10, None),
}
_LASTING = (
    Kind.BISHOP_PAIR,
    Kind.ACTIVE_KING,
    Kind.OUTPOST,
    Kind.SEVENTH_RANK,
    Kind.KING_OPENED,
    Kind.WEAK_PAWNS,
    Kind.CRAMP,
    Kind.PAWN_BREAK,
)
_ROUTINE = (Kind.TRADE, Kind.DEVELOPMENT, Kind.ACTIVE_PIECE)  # no move allows these
_BY_CHANCE = (
    Kind.CAPTURE,
    Kind.CAPTURING_DEFENDER,
    Kind.CHASING_DEFENDER,
    Kind.OVERLOADING,
    Kind.DEFLECTION,
    Kind.FORK_THREAT,
    Kind.KING_CHASED,
    Kind.QUEENS_OFF,
)
_RESCUES = (Kind.ESCAPE, Kind.DEFENCE, Kind.REMOVES_ATTACKER)
_ABOUT_A_TARGET = (
    Kind.CAPTURE,
    Kind.ATTACK,
    Kind.DOUBLE_ATTACK,
    Kind.DISCOVERED_ATTACK,
    *_RESCUES,
)


def purposes(line: Continuation, defending: bool = True) -> list[Finding]:
    """What the line's first move does, short of winning something."""
    if not line.moves or line.boards[1].is_checkmate():
        return []
    found = [*pressure(line), *gains(line), *(defences(line) if defending else ())]
    found = [replace(finding, weight=_weight(finding)) for finding in found]
    if len(line.moves) > 2 and any(finding.kind is Kind.KING_DRAWN_OUT for finding in found):
        sequels = purposes(_from(line, 2), defending=False)
        found += [behind(line.moves[:2], sequel) for sequel in sequels if not sequel.index]
    return found


def _plans(line: Continuation, defending: bool) -> list[Finding]:
    """Where the first move only prepares something, what the next ones do."""
    found = purposes(line, defending)
    is_endgame = features.is_endgame(line.boards[0])
    chance = (*_BY_CHANCE, *(() if is_endgame else (Kind.PASSED_PAWN, Kind.PAWN_ADVANCE)))
    for ply in (2, 4):
        if len(line.moves) <= ply or any(finding.weight >= _FORCEFUL for finding in found):
            break
        # A tactic further on depends on a reply that nothing forces.
        is_forced = ply == 2 and is_forcing(line.boards[0], line.moves[0])
        for sequel in purposes(_from(line, ply), defending=False):
            is_forceful = sequel.weight >= _FORCEFUL and sequel.kind not in chance and ply == 2
            if sequel.kind in _LASTING or (is_forceful and not sequel.index):
                weight = sequel.weight * (0.8 if is_forced else 0.6)
                found.append(replace(behind(line.moves[:ply], sequel), weight=weight))
    return found


def _weight(found: Finding) -> float:
    """A pawn is a lesser target, except on f2 or f7, and a lesser danger far from promotion."""
    last = found.pieces[-1] if found.pieces else None
    is_a_pawn = found.kind in _ABOUT_A_TARGET and (not last or last.piece_type == chess.PAWN)
    is_a_pawn = is_a_pawn and found.squares[-1] not in (chess.F2, chess.F7)
    is_far_off = found.kind in (Kind.PAWN_ADVANCE, Kind.PASSED_PAWN) and (
        last is not None and relative_rank(found.squares[0], last.color) < 4
    )
    is_the_queen = found.kind is Kind.PIN and str(found.pieces[0]) in "Qq"
    return _REASONS[found.kind][0] * (
        0.7 if is_a_pawn or is_far_off else 1.6 if is_the_queen else 1
    )


def behind(moves: Sequence[chess.Move], found: Finding) -> Finding:
    """The same finding, in a line that starts with those moves."""
    return replace(found, line=(*moves, *found.line), index=found.index + len(moves))


def contrasts(scene: Scene) -> list[Finding]:
    if not scene.best_moves:
        return []
    found = [*_flawed(scene), *_allowed(scene), *_missed(scene), *_targets(scene)]
    # A small thing does not explain a collapse.
    is_large = (
        scene.drop > _MOST_FOR_A_SMALL_REASON and abs(scene.after.score(mate_score=999)) > 150
    )
    return [
        replace(finding, is_certain=False) if is_large and finding.weight <= _SMALL else finding
        for finding in found
    ]


def _flawed(scene: Scene) -> Iterator[Finding]:
    shared = {found.kind for found in flaws(scene.best)}
    if scene.took and scene.best_moves[0].to_square == scene.move.to_square:
        found = Finding.on(scene.board, Kind.WRONG_CAPTURE, [scene.move], scene.move.to_square)
        if scene.best_moves[0].from_square != scene.move.from_square:
            yield replace(found, role=Role.FLAW, weight=_REASONS[found.kind][0])
    for found in flaws(scene.played):
        if found.kind is Kind.PASSIVE_KING and not _moves_the_king(scene.best):
            continue
        if found.kind not in shared and _differs(scene, found, scene.board.turn):
            is_idle = found.kind is Kind.WEAKENS_KING and not _is_exploited(scene)
            yield replace(found, role=Role.FLAW, weight=17 if is_idle else _REASONS[found.kind][0])


def _is_exploited(scene: Scene) -> bool:
    """The opponent's line goes for the king."""
    boards, colour = scene.reply.boards[:_FAR], scene.reply.winner
    had, *has = (features.king_attackers(board, colour).bit_count() for board in boards)
    return max(has, default=0) > had or any(board.is_check() for board in boards[1::2])


def _moves_the_king(line: Continuation) -> bool:
    return line.boards[0].piece_type_at(line.moves[0].from_square) == chess.KING


def _allowed(scene: Scene) -> Iterator[Finding]:
    if not scene.reply_moves:
        return
    reply, best = scene.reply_moves[0], scene.best
    anyway = purposes(_from(best, 1), defending=False) if reply in best.moves[1:2] else []
    takes_back = reply.to_square == scene.move.to_square and scene.took > 0
    for found in _plans(scene.reply, defending=False):
        if found.kind in _ROUTINE or (takes_back and found.kind is Kind.TRADES_ACTIVE_PIECE):
            continue
        if found.kind is Kind.CAPTURE and (takes_back or not _is_a_loss(scene)):
            if not takes_back and scene.took == takings(scene.reply.boards[0], reply) > 1:
                squares, line = (scene.move.to_square, reply.to_square), (scene.move, reply)
                trade = Finding.on(scene.board, Kind.TRADE, line, *squares, index=1)
                yield replace(trade, role=Role.ALLOWED, weight=_REASONS[Kind.TRADE][0])
            continue
        is_new = not any((found.kind, found.squares) == (f.kind, f.squares) for f in anyway)
        key = found.line[found.index // 2 * 2]
        comes_anyway = key in best.moves[1:4:2] and found.weight < 40
        if is_new and not comes_anyway and _differs(scene, found, not scene.board.turn):
            # What a recapture happens to attack is seldom the point.
            weight = found.weight + 1 - 10 * (takes_back and found.kind in _ABOUT_A_TARGET)
            yield replace(behind([scene.move], found), role=Role.ALLOWED, weight=weight)


def falls_anyway(scene: Scene, index: int = 0) -> bool:
    """What the reply's line takes with that move is taken after the better move as well."""
    target, best = scene.reply_moves[index].to_square, scene.best
    piece = scene.reply.boards[index].piece_at(target)
    if piece is None or target in (scene.move.to_square, *(m.to_square for m in best.moves[:1])):
        return False
    takes = (ply for ply in (1, 3)[: len(best.moves) // 2] if best.moves[ply].to_square == target)
    return any(
        best.boards[ply].piece_at(target) == piece
        and exchange(best.boards[ply], best.moves[ply]) > 0
        for ply in takes
    )


def _is_a_loss(scene: Scene) -> bool:
    """The reply takes more than the move did, and the best line ends with more."""
    takes = exchange(scene.reply.boards[0], scene.reply_moves[0])
    is_shared = bool(scene.best_moves) and takings(scene.board, scene.best_moves[0]) >= scene.took
    return (is_shared or takes > scene.took) and ends_with_less(scene) and not falls_anyway(scene)


def ends_with_less(scene: Scene, horizon: int = _FAR) -> bool:
    plies, colour = min(horizon, len(scene.best.moves), len(scene.played.moves)), scene.board.turn

    def material(line: Continuation) -> float:
        """A piece is worth a little more than three pawns."""
        board = _settled(line, plies)
        own, other = (board.occupied_co[side] & ~board.pawns for side in (colour, not colour))
        return lead(board, colour) + (own.bit_count() - other.bit_count()) / 2

    return material(scene.played) < material(scene.best)


def _gist(found: Finding) -> object:
    """Two moves that develop the same piece do the same thing."""
    return found.kind, found.squares if found.kind in _ABOUT_A_TARGET else found.pieces


def _missed(scene: Scene) -> Iterator[Finding]:
    own = set(map(_gist, purposes(scene.played)))
    is_put_off = scene.best_moves[0] in scene.reply_moves[1:2]
    board, better = scene.board, scene.best_moves[0]
    if (
        value_at(board, better.to_square) > 1
        and takes_more(scene, better)
        and not is_traded(scene.best)
    ):
        kind = Kind.RECAPTURE if is_recapture(board, better) else Kind.CAPTURE
        weight = _REASONS[Kind.CAPTURE][0] if exchange(board, better) > 1 else _SMALL + 1
        if board.is_capture(better) and not is_put_off:
            found = Finding.on(board, kind, (better,), better.to_square)
            yield replace(found, role=Role.MISSED, weight=weight)
    for found in _plans(scene.best, defending=True):
        if found.kind is Kind.CAPTURE and not takes_more(scene, found.line[0]):
            continue
        if found.kind in _RESCUES and found.squares[0] not in winning_captures(
            scene.played.boards[1]
        ):
            continue
        if _gist(found) not in own and _differs(scene, found, scene.board.turn):
            yield replace(found, role=Role.MISSED, weight=found.weight - 12 * is_put_off)


def takes_more(scene: Scene, capture: chess.Move) -> bool:
    """Than the move played: a dearer piece, or one for nothing where that was a trade."""
    board, is_elsewhere = scene.board, capture.to_square != scene.move.to_square
    is_cheaper = exchange(board, capture) >= max(0, exchange(board, scene.move)) + 2
    return scene.captured < takings(board, capture) or (is_elsewhere and is_cheaper)


def _targets(scene: Scene) -> Iterator[Finding]:
    """What one line goes for and the other does not, though neither is forced."""
    discount = 1 if ends_with_less(scene) or ends_with_less(scene, _FURTHEST) else 0.7
    allowed = (behind([scene.move], found) for found in target(scene.reply, scene.best))
    for role, targets in ((Role.ALLOWED, allowed), (Role.MISSED, target(scene.best, scene.played))):
        for found in targets:
            if discount == 1 or features.is_endgame(scene.board):
                yield replace(found, role=role, weight=found.weight * discount)


def target(line: Continuation, rival: Continuation | None = None) -> Iterator[Finding]:
    """The first pawn or minor piece that stands still until the line wins it."""
    for ply in range(2, min(_FURTHEST, len(line.moves)), 2):
        board, ready, square = line.boards[0], line.boards[ply], line.moves[ply].to_square
        piece = board.piece_at(square)
        stays = all(each.piece_at(square) == piece for each in line.boards[1 : ply + 1])
        if not (piece and stays) or VALUES[piece.piece_type] > 3:
            continue
        if ply == 2:
            is_won = exchange(ready, line.moves[ply]) > 0
        else:
            end = _settled(line, min(ply + 2, len(line.moves)))
            is_won = lead(end, line.winner) > lead(board, line.winner) and _aims_at(line, ply)
        is_news = square not in winning_captures(board) and not (
            rival and _falls_in(rival, square, piece)
        )
        if is_won and is_news:
            found = Finding.on(board, Kind.TARGET, line.moves[: ply + 1], square)
            yield replace(found, weight=(38 if piece.piece_type == chess.PAWN else 50) - ply + 2)
            return


def _aims_at(line: Continuation, ply: int) -> bool:
    """The piece that moves first attacks what is taken at `ply`, or walks up to it in an ending."""
    square = line.moves[0].to_square
    if line.moves[ply].to_square in line.boards[1].attacks(square):
        return line.moves[1].to_square != square
    if line.boards[0].is_capture(line.moves[0]) or not features.is_endgame(line.boards[0]):
        return False
    for move in line.moves[2:ply:2]:
        square = move.to_square if move.from_square == square else square
    return line.moves[ply].from_square == square


def _falls_in(line: Continuation, square: chess.Square, piece: chess.Piece) -> bool:
    return any(
        move.to_square == square and line.boards[ply].piece_at(square) == piece
        for ply, move in enumerate(line.moves[:_FURTHEST])
    )


def _from(line: Continuation, ply: int) -> Continuation:
    return Continuation(line.boards[ply], line.moves[ply:])


def _differs(scene: Scene, found: Finding, colour: chess.Color) -> bool:
    """That side has more of it in the line that favours it."""
    if (measure := _REASONS[found.kind][1]) is None:
        return True
    plies = min(max(_HORIZON, found.index + 2), len(scene.best.moves), len(scene.played.moves))
    best, played = (measure(_settled(line, plies), colour) for line in (scene.best, scene.played))
    return best > played if colour == scene.board.turn else played > best


def _settled(line: Continuation, plies: int) -> chess.Board:
    """Not in the middle of a trade."""
    while plies < len(line.moves) and is_recapture(line.boards[plies], line.moves[plies]):
        plies += 1
    return line.boards[plies]


def remedy(scene: Scene, blow: Finding) -> Finding | None:
    """How the better move would have dealt with what this one allows."""
    if not scene.best_moves or len(blow.line) < 2:
        return None
    board, better, reply = scene.board, scene.best_moves[0], blow.line[1]
    other, target = scene.best.boards[1], reply.to_square
    is_immediate = blow.index == 1 and blow.kind not in (Kind.THREAT, Kind.TARGET)
    if other.is_check() or target == scene.move.to_square or not is_immediate:
        return None
    is_on = other.is_legal(reply)
    if blow.mate_in == 1:
        is_on = is_on and after(other, reply).is_checkmate()
    elif is_on:
        is_on = exchange(other, reply) >= exchange(scene.reply.boards[0], reply)
    if is_on or (is_traded(scene.best) and better.from_square != target and not blow.mate_in):
        return None
    if better.from_square == target and not blow.mate_in:
        is_trade = is_traded(scene.best) and board.is_capture(better)
        if board.is_capture(better) and not is_trade:
            return None
        kind, squares = (Kind.TRADE, [better.to_square]) if is_trade else (Kind.ESCAPE, [])
        found = Finding.on(board, kind, (better,), target, *squares)
    elif scene.move.from_square in (other.attackers(board.turn, target)) and (
        target not in scene.reply.boards[0].attacks(scene.move.to_square)
    ):
        found = Finding.on(other, Kind.KEEPS_GUARD, (better,), target)
    elif other.is_legal(reply) and other.is_capture(reply) and not blow.mate_in:
        is_added = other.attackers(board.turn, target) - board.attackers(board.turn, target)
        kind = Kind.DEFENCE if is_added else Kind.KEEPS_GUARD
        found = Finding.on(other, kind, (better,), target)
    else:
        found = Finding.on(board, Kind.PREVENTION, (scene.move, reply), target, index=1)
    return replace(found, role=Role.MISSED, weight=min(blow.weight - 2, 49))

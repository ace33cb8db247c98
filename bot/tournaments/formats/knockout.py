"""The knockout: a seeded bracket, in which the winner of each match goes on."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from bot.club.settings import UNRATED
from bot.errors import KibitzError
from bot.runtime.processes import Runner
from bot.tournaments.colours import coloured
from bot.tournaments.event import Board, Entrant, Event, EventTable, Format, Placing, RankedBy
from bot.tournaments.knockout.bracket import BracketMatch, brackets, rounds_for, stage_name
from bot.tournaments.knockout.rules import KnockoutRules
from bot.tournaments.points import BYE_NAMES, Mark
from bot.tournaments.standings import starting_order

_MOST_NAMED = 5


class Knockout(Format):
    id = "knockout"
    name = "knockout"
    is_run_here = True
    has_a_trf_code = False
    choices = frozenset({"games", *KnockoutRules.__annotations__})
    usual_rules: ClassVar[Mapping[str, Any]] = {"round_days": 28, "bye_points": 0.0}
    has_fixed_field = True
    numbers_fixed_from = 1
    leavers_forfeit = True
    takes_booked_byes = False
    spare_player_gets = Mark.PAIRING_BYE
    bye_names = BYE_NAMES | {Mark.PAIRING_BYE: "bye"}
    pairs_by_results = False
    may_pair_by_hand = False
    keeps_players_apart = False
    meetings = 1
    forfeit_is_a_meeting = True
    warns_only_of_repeats = True
    ranked_by = RankedBy.PROGRESS
    usual_tiebreaks = ()
    crosstable_is_by_opponent = False

    def total_rounds(self, event: Event) -> int:
        return event.planned if event.rounds else rounds_for(len(event.present))

    def round_name(self, event: Event, number: int) -> str:
        return stage_name(number, event.total_rounds)

    def rule_lines(self, event: Event) -> list[str]:
        rules = KnockoutRules.of(event)
        steps = [
            f"the {step} goes through" if not step.games else str(step) for step in rules.chain
        ]
        last = rules.chain[-1]
        end = ", where a draw is Black's win" if last.is_armageddon else ", until somebody wins"
        lines = [f"If a match is level: {', then '.join(steps)}{end * bool(last.games)}."]
        if any(step.games and (step.kind != "replay" or step.clock) for step in rules.chain):
            pool = rules.tiebreak_pool
            lines.append(
                f"Faster games are {'not rated' if pool == UNRATED else f'rated in {pool}'}."
            )
        return lines + ["Those who lose in round 1 play for a plate."] * rules.plate

    def require_rules(self, event: Event, wanted: Event) -> None:
        before, after = KnockoutRules.of(event), KnockoutRules.of(wanted)
        if before.plate != after.plate and len(event.rounds) > 1:
            raise KibitzError("The plate begins with round 2, so it is too late to change that.")
        matches = (match for each in brackets(event) for own in each.rounds for match in own)
        if replace(after, plate=before.plate) != before and any(map(_has_used_the_chain, matches)):
            raise KibitzError("A tie-break has gone by these rules already, so they are fixed.")

    def require_choice_of_rounds(self) -> None:
        raise KibitzError("A knockout has as many rounds as its players need. Leave rounds: out.")

    def require_tiebreaks(self, order: Sequence[str]) -> None:
        if order:
            raise KibitzError("A knockout breaks a tie with games: see /tournament knockout.")

    def last_entry_round(self, event: Event) -> int:
        return 1

    def require_room(self, event: Event, players: int) -> None:
        if event.rounds and players > len(event.entrants):
            raise KibitzError(
                "The bracket is drawn. /tournament take-back reopens it, until a game has a result."
            )

    def require_check_in(self, event: Event) -> None:
        if event.rounds:
            raise KibitzError("A knockout has check-in only before its first round.")

    def dead_end_warning(self, event: Event) -> str | None:
        return None

    async def pair(self, event: Event, run: Runner, allows_rematches: bool) -> list[Board]:
        """Whoever has left since they went through forfeits."""
        if waiting := [m for m in _matches(event, len(event.rounds)) if not m.verdict.is_decided]:
            names = (" v ".join(event.by_id[own].name for own in m.players) for m in waiting)
            raise KibitzError(
                f"These matches need a winner first: {', '.join(list(names)[:_MOST_NAMED])}. "
                "/tournament result enters a result or a forfeit."
            )
        if not (boards := _boards(event)):
            raise KibitzError(f"Nobody is left in {event.name}. End it with /tournament finish.")
        return boards

    def pairing_basis(self, event: Event) -> object:
        decided = [match.verdict.is_decided for match in _matches(event, len(event.rounds))]
        return decided, [(board.draft, board.is_plate) for board in _boards(event)]

    def rounds_without_rematch(self, event: Event) -> int:
        return 0

    def tiebreak_games(self, event: Event) -> list[Board]:
        games = (b for match in _matches(event, len(event.rounds)) for b in match.verdict.games)
        return [board for board in games if board.stage]

    def fixtures(self, event: Event, number: int) -> list[Board]:
        return []

    def board_order(self, event: Event, games: Sequence[Board], number: int) -> Sequence[Board]:
        return games

    def dropped(self, event: Event) -> list[Entrant]:
        return []

    async def rank(self, event: Event, run: Runner) -> EventTable:
        """By how far they came in the cup. Level players share a place."""
        if not event.rounds:
            return starting_order(event)
        cup, passed = brackets(event)[0], dict.fromkeys(event.by_id, 0)
        for number in range(1, len(event.rounds) + 1):
            for match in cup.matches(number):
                is_latest = number == len(event.rounds)
                for own in match.players:
                    is_in = own == match.verdict.winner or not match.verdict.is_decided
                    passed[own] = number - 1 + (is_latest and is_in)
        level = Counter(passed.values())
        if cup.rounds[-1][0].verdict.is_decided and not cup.winner:
            level[len(event.rounds)] += 1  # first place stays empty
        places = [
            Placing(
                e, 1 + sum(n for far, n in level.items() if far > passed[e.id]), event.points(e.id)
            )
            for e in event.entrants
        ]
        return EventTable(event, sorted(places, key=lambda row: row.place), after=len(event.rounds))


def _matches(event: Event, number: int) -> list[BracketMatch]:
    return [match for bracket in brackets(event) for match in bracket.matches(number)]


def _has_used_the_chain(match: BracketMatch) -> bool:
    verdict = match.verdict
    is_level = len(match.players) == 2 and len(set(map(verdict.score, match.players))) == 1
    return bool(verdict.winner and is_level) or any(b.stage and b.has_result for b in verdict.games)


def _boards(event: Event) -> list[Board]:
    boards = []
    for bracket in brackets(event):
        for match in bracket.matches(event.next_round):
            if len(match.players) == 2:
                game = coloured(event, *sorted(match.players, key=event.numbers.__getitem__))
                marks = event.forfeit_of_leavers(game.sides)
                boards.append(replace(game, marks=marks, is_plate=bracket.is_plate))
            elif match.players:
                bye = Board(match.players[0], None, Mark.PAIRING_BYE.value)
                boards.append(replace(bye, is_plate=bracket.is_plate))
    return boards

"""The messages of a ladder: its table, each challenge, and the news of a deadline."""

from datetime import UTC, datetime

from discord import ButtonStyle

from bot.club.settings import MAIN_POOL, UNRATED
from bot.ladders.challenging import may_dispute
from bot.ladders.ladder import TO_DISPUTE, ChallengePhase, Ladder, LadderChallenge
from bot.text import counted
from bot.tournaments.event import Entrant
from bot.tournaments.printouts import marks_text
from cogs.common import routes
from cogs.common.events import pinging
from cogs.common.replies import (
    AMBER,
    BLUE,
    GREEN,
    GREY,
    Component,
    Reply,
    add_field,
    button,
    embed,
    listed,
    on_the_clock,
    pager,
    plain,
    relative,
)

PAGE = 30


def rule_lines(ladder: Ladder) -> list[str]:
    event, rules = ladder.event, ladder.rules
    if not rules.has_challenges:
        games = f"game in {plain(event.pool)}" if rules.counts_one_pool else "rated game"
        return [
            f"Any {games} between two of its players counts.",
            "Beat somebody above you to take their place.",
        ]
    rated = {MAIN_POOL: "rated", UNRATED: "not rated"}.get(
        event.pool, f"rated in {plain(event.pool)}"
    )
    return [
        f"Challenge up to {counted(ladder.reach, 'place')} up, and win to take that place.",
        f"{counted(rules.answer_hours, 'hour')} to answer, {counted(event.round_days, 'day')} to "
        f"play, {counted(rules.rematch_days, 'day')} until a rematch.",
        f"Games are {rated}"
        + f", and played on Lichess at {event.clock}" * bool(event.clock)
        + ".",
    ]


def place_line(ladder: Ladder, entrant: Entrant) -> str:
    line = f"`{ladder.places[entrant.id]:2}` {plain(entrant.name)}"
    if found := ladder.busy.get(entrant.id):
        verb = "challenges" if found.challenger.id == entrant.id else "challenged by"
        return f"{line} · {verb} {plain(found.other(entrant).name)}"
    end = ladder.breaks.get(entrant.id)
    return f"{line} · on a break, back {relative(end)}" if end else line


def table_reply(ladder: Ladder, page: int = 0, user_id: int | None = None) -> Reply:
    event, rest = ladder.event, ladder.order[page * PAGE :]
    lines = listed((place_line(ladder, entrant) for entrant in rest[:PAGE]), 3600)
    shown = embed(
        plain(event.name), lines or "Nobody is on it yet.", colour=GREY if event.is_over else BLUE
    )
    own = [e for e in ladder.order if user_id and e.user_id == user_id and e not in rest[:PAGE]]
    add_field(shown, "Your place", [place_line(ladder, entrant) for entrant in own])
    add_field(
        shown,
        "Closed" if event.is_over else "Rules",
        ["This is its final order."] if event.is_over else rule_lines(ladder),
    )
    row = [
        button("Challenge", routes.LADDER_WHOM.id(event.id), ButtonStyle.primary)
    ] * ladder.rules.has_challenges
    row.append(button("Join", routes.LADDER_JOIN.id(event.id), ButtonStyle.success))
    turn = pager(lambda to: routes.LADDER.id(event.id, to), page, len(rest) > PAGE)
    return Reply(shown, [[] if event.is_over else row, turn])


def _outcome(found: LadderChallenge) -> str:
    challenger, defender = (plain(player.name) for player in found.players)
    return {
        "10": f"**{challenger}** won, and climbs.",
        "+-": f"**{challenger}** wins by forfeit, and climbs.",
        "01": f"**{defender}** won, so nobody moves.",
        "-+": f"**{defender}** wins by forfeit, so nobody moves.",
        "==": "It was drawn, so nobody moves.",
    }.get(found.board.marks or "", "It was not played, so nobody moves.")


def outcome_line(found: LadderChallenge) -> str:
    due = f"{on_the_clock(found.due)}, {relative(found.due)}" if found.due else ""
    claimant = plain(found.claimant.name) if found.claimant else ""
    match found.phase:
        case ChallengePhase.UNANSWERED:
            return f"{plain(found.defender.name)} forfeits without an answer by {due}."
        case ChallengePhase.ACCEPTED:
            return f"Play by {due}. **My game** takes your result."
        case ChallengePhase.OVERDUE:
            return f"Play it, or claim a forfeit if the delay is not yours. It lapses on {due}."
        case ChallengePhase.CLAIMED:
            return f"{claimant} claims a forfeit, and gets it unless that is disputed by {due}."
        case ChallengePhase.DISPUTED:
            return f"{claimant} claims a forfeit. An organiser will decide."
        case ChallengePhase.REPORTED:
            score = marks_text(found.board.reported or "")
            return f"Reported as {score}. It counts once it is confirmed."
    if found.timed_out and found.timed_out.entrant_id:
        until = found.timed_out.at + TO_DISPUTE
        dispute = f" It can be disputed until {on_the_clock(until)}." * bool(may_dispute(found))
        return f"{plain(found.defender.name)} did not answer in time. {_outcome(found)}{dispute}"
    return _outcome(found)


def _buttons(ladder: Ladder, found: LadderChallenge) -> list[Component]:
    ids, phase = (ladder.event.id, found.board.id), found.phase
    row = []
    if phase is ChallengePhase.UNANSWERED:
        row.append(button("Accept", routes.LADDER_ACCEPT.id(*ids), ButtonStyle.success))
        row.append(button("Decline", routes.LADDER_DECLINE.id(*ids, False)))
    elif found.is_open:
        row.append(button("My game", routes.MY_GAME.id(ids[0], found.number), ButtonStyle.primary))
    if phase is ChallengePhase.UNANSWERED or (
        phase is ChallengePhase.ACCEPTED and not found.defender.user_id
    ):
        row.append(button("Withdraw", routes.LADDER_WITHDRAW.id(*ids)))
    if phase is ChallengePhase.OVERDUE:
        row.append(button("Claim a forfeit", routes.LADDER_CLAIM.id(*ids)))
    if may_dispute(found):
        row.append(button("Dispute", routes.LADDER_DISPUTE.id(*ids), ButtonStyle.danger))
    return row


def challenge_reply(ladder: Ladder, found: LadderChallenge, title: str = "") -> Reply:
    challenger, defender = (plain(player.name) for player in found.players)
    is_late = found.phase in (
        ChallengePhase.OVERDUE,
        ChallengePhase.CLAIMED,
        ChallengePhase.DISPUTED,
    )
    shown = embed(
        title or f"{challenger} challenges {defender}",
        f"{challenger} v {defender}" if title else None,
        outcome_line(found),
        colour=AMBER if is_late else BLUE if found.is_open else GREEN,
        footer=f"{ladder.event.name}, challenge {found.number}. The challenger has White.",
    )
    return Reply(shown, [_buttons(ladder, found)])


def news_of(ladder: Ladder, found: LadderChallenge) -> dict[str, Reply]:
    """By subject. An edit pings nobody, so each is a message of its own."""
    about, both = found.board.id, list(found.players)

    def news(title: str, players: list[Entrant], words: str) -> Reply:
        return pinging(
            players, words, challenge_reply(ladder, found, f"Challenge {found.number}: {title}")
        )

    if found.timed_out:
        return {
            f"time {about} {_stamp(found.timed_out.at)}": news(
                "time is up", both, "your challenge has ended."
            )
        }
    if found.phase is ChallengePhase.OVERDUE and found.due:
        return {
            f"overdue {about} {_stamp(found.due)}": news(
                "overdue", both, "your game has no result yet."
            )
        }
    if found.phase is ChallengePhase.CLAIMED and found.due and found.claimant:
        claimed = news("a forfeit is claimed", [found.other(found.claimant)], "is this right?")
        return {f"claim {about} {_stamp(found.due)}": claimed}
    return {}


def _stamp(moment: datetime) -> float:
    return moment.replace(tzinfo=UTC).timestamp()

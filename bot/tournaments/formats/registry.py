"""Every format, by its id. /tournament create offers those that are run here, in this order."""

from bot.tournaments.formats import keizer, knockout, ladder, lichess, round_robin, swiss

FORMATS = {
    each.id: each
    for each in (
        swiss.Swiss(),
        round_robin.RoundRobin(),
        round_robin.DoubleRoundRobin(),
        keizer.Keizer(),
        knockout.Knockout(),
        ladder.LadderFormat(),
        lichess.LichessArena(),
        lichess.LichessSwiss(),
    )
}

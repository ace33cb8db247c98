"""How closely an analysis agrees with Lichess's, and how uncertain that is."""

import random
from collections import Counter

from benchmarks.common import percentile
from bot.review.build import build_review
from bot.scoring.labels import Label, Scheme

_RESAMPLES = 2000
_STEPS = [None, Label.INACCURACY, Label.MISTAKE, Label.BLUNDER]


def tally(found, analysis):
    """One game's counts."""
    theirs, ours = (build_review(found.game, a, Scheme.LICHESS) for a in (found.analysis, analysis))
    counts = Counter(games=1)
    for truth, call in zip(theirs.moves, ours.moves, strict=True):
        counts["moves"] += 1
        counts["loss_error"] += abs(truth.facts.points_lost - call.facts.points_lost)
        counts["flagged"] += bool(truth.label or call.label)
        counts["same"] += bool(truth.label) and truth.label is call.label
        apart = abs(_STEPS.index(truth.label) - _STEPS.index(call.label))
        counts["near"] += bool(truth.label or call.label) and apart <= 1
        counts["blunders"] += truth.label is Label.BLUNDER
        counts["found"] += truth.label is Label.BLUNDER and call.label in (
            Label.MISTAKE,
            Label.BLUNDER,
        )
        counts["invented"] += call.label is Label.BLUNDER and truth.label is None
    for truth, call in ((theirs.white, ours.white), (theirs.black, ours.black)):
        counts["sides"] += 1
        counts["error"] += abs(truth.accuracy - call.accuracy)
        counts["bias"] += call.accuracy - truth.accuracy
    return counts


def ratio(tallies, part, whole):
    return sum(t[part] for t in tallies) / max(1, sum(t[whole] for t in tallies))


def interval(figure, games):
    """The 95% interval of `figure(indices)`, resampling whole games."""
    chooser = random.Random(0)
    found = [figure(chooser.choices(range(games), k=games)) for _ in range(_RESAMPLES)]
    return percentile(found, 0.025), percentile(found, 0.975)


def estimate(tallies, part, whole, against=None):
    """The ratio, or its lead over another method's on the same games, with its interval."""

    def figure(indices):
        other = ratio([against[i] for i in indices], part, whole) if against else 0
        return ratio([tallies[i] for i in indices], part, whole) - other

    return figure(range(len(tallies))), *interval(figure, len(tallies))

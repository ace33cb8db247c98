import pytest

from bot.club.ratings.elo import k_factor, rate
from bot.errors import KibitzError
from bot.scoring.counts import MoveCounts, signed, weighted
from bot.scoring.rounding import decimals


@pytest.mark.parametrize(
    ("counts", "expected", "band"),
    [
        ((20, 12, 4, 2, 1, 40), "84.25 76.50 17.50", "Good"),
        ((25, 10, 3, 2, 0), "89.75 84.25 12.50", "Very Good"),
        ((15, 12, 6, 5, 2), "75.75 66.00 32.50", "Good"),
        ((20, 12, 0, 0, 0), "94.38 90.63 0.00", "Very Good"),
        ((0, 0, 4, 2, 1, 50), "49.00 3.20 14.00", "Needs Improvement"),
    ],
)
def test_weighted(counts, expected, band):
    found = weighted(MoveCounts(*counts))
    figures = (found.accuracy, found.quality, found.error_rate)
    assert " ".join(str(decimals(figure, 2)) for figure in figures) == expected
    assert found.band == band


@pytest.mark.parametrize(
    ("counts", "points", "accuracy"),
    [
        ((15, 25, 3, 1, 0), "26.4", "80.00"),
        ((5, 20, 8, 3, 2), "9.9", "63.03"),
        ((0, 0, 0, 0, 0, 9), "0.0", "0.00"),
    ],
)
def test_signed(counts, points, accuracy):
    found = signed(MoveCounts(*counts))
    assert (str(decimals(found.points, 1)), str(decimals(found.accuracy, 2))) == (points, accuracy)


@pytest.mark.parametrize("counts", [(), (5, 0, 0, 0, 0, 4), (-1, 3)])
def test_impossible_counts(counts):
    with pytest.raises(KibitzError):
        MoveCounts(*counts)


@pytest.mark.parametrize(
    ("game", "expected", "new"),
    [
        ((1800, 2000, 1, 20), "0.240", "1815.2"),
        ((1815, 2500, 0, 20), "0.019", "1814.6"),
        ((1500, 1600, 0.5, 40), "0.360", "1505.6"),
        ((1500, 1500, 1, 40), "0.500", "1520.0"),
    ],
)
def test_elo(game, expected, new):
    change = rate(*game)
    assert (str(decimals(change.expected, 3)), str(decimals(change.after, 1))) == (expected, new)


def test_k_follows_games_and_peak():
    assert [k_factor(29, 2500), k_factor(30, 2399), k_factor(30, 2400)] == [40, 20, 10]

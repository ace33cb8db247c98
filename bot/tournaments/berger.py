"""FIDE's Berger tables (C.05, annex 1), by which all play all."""


def round_count(players: int, cycles: int) -> int:
    return max(0, players + players % 2 - 1) * cycles


def berger_table(players: int, cycles: int, number: int) -> list[tuple[int, int]]:
    """White's and Black's numbers, in board order. Whoever meets one past the last has a rest."""
    last = players + players % 2
    cycle, index = divmod(number - 1, last - 1)
    # Before a second cycle the last two rounds change places, or somebody has one colour thrice.
    if cycles == 2 and cycle == 0 and last > 2 and index >= last - 3:
        index = 2 * last - 5 - index
    pivot = index * last // 2 % (last - 1)
    pairs = [(pivot + 1, last) if index % 2 == 0 else (last, pivot + 1)]
    pairs += [
        ((pivot + step) % (last - 1) + 1, (pivot - step) % (last - 1) + 1)
        for step in range(1, last // 2)
    ]
    return [(black, white) for white, black in pairs] if cycle else pairs

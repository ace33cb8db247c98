"""Numbers in a site's reply, which may be missing, or anything at all."""

LATEST_SECOND = 10**10  # as a Unix time, in the 23rd century


def sensible(value: object, most: int) -> float:
    """Raises ValueError for anything but a number within `most` of zero."""
    if isinstance(value, bool) or not isinstance(value, int | float) or not -most <= value <= most:
        raise ValueError("a number is missing or absurd")
    return value

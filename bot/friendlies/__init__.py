"""Games on Lichess that members ask each other for with /challenge, outside any tournament."""

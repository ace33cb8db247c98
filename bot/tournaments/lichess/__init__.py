"""Tournament games that are played on Lichess."""

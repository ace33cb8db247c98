"""The roster: players' names, tags, claims and merges."""

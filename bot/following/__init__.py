"""Members' finished games: asking the sites for them, and reviewing them when nobody waits."""

"""Members' own Lichess and Chess.com accounts: linking and proving them."""

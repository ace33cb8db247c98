"""Lichess and Chess.com: polite requests, finding a game, and fair play."""

from bot.club.ledger.open_boards import OpenBoards, PairedBoard, open_board, open_by_pair

__all__ = ["OpenBoards", "PairedBoard", "open_board", "open_by_pair"]

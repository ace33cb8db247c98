"""Standard PGN, through python-chess."""

import chess.pgn

from bot.games.game import Game


def game_tree(game: Game) -> chess.pgn.Game:
    tree = chess.pgn.Game()
    tree.setup(game.board())
    tags = {**game.tags, "Result": game.result}
    for side, player in (("White", game.white), ("Black", game.black)):
        tags[side] = player.name
        if player.rating:
            tags[f"{side}Elo"] = str(player.rating)
    for name, value in tags.items():
        # Readers disagree about escapes, so no value holds a character that needs one.
        tree.headers[name] = value.replace("\\", "/").replace('"', "'")
    node: chess.pgn.GameNode = tree
    for ply, move in enumerate(game.moves):
        node = node.add_variation(move)
        if ply < len(game.clocks):
            node.set_clock(game.clocks[ply])
    return tree


def clean_pgn(game: Game) -> str:
    return game_tree(game).accept(chess.pgn.StringExporter())

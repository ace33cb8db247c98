"""A review as text for a terminal."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from bot.games.notation import score_text
from bot.review import insights, wording
from bot.review.review import Review
from bot.scoring.chances import win_percent
from bot.scoring.labels import Label
from bot.scoring.phases import Phase
from bot.scoring.rounding import whole

_BLOCKS = "▁▂▃▄▅▆▇█"
_GRAPH_WIDTH = 64
_STYLES = {
    Label.BRILLIANT: "cyan",
    Label.GREAT: "blue",
    Label.INACCURACY: "yellow",
    Label.MISTAKE: "dark_orange",
    Label.MISS: "magenta",
    Label.BLUNDER: "red",
}


def print_report(review: Review) -> None:
    # Names are the players' own text, so nothing here is read as markup.
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(wording.title(review.game), style="bold")
    lines = (wording.subtitle(review), insights.book_summary(review), wording.caveat(review))
    for line in filter(None, lines):
        console.print(line)
    console.print("", _figures(review), "", sep="\n")
    console.print(f"White's chances  {_graph(review)}\n")
    if turning_point := review.turning_point:
        console.print(f"Turning point: {turning_point.why}\n")
    marked = Table.grid(padding=(0, 2))
    for move in sorted(review.moves, key=lambda move: not move.reasons):
        if move.mark:
            score = score_text(move.after.score)
            marked.add_row(
                Text(move.mark, _STYLES[move.mark]), score, Text(move.why or move.written)
            )
    console.print(marked)
    console.print(f"\n{wording.credit(review)}", style="dim")


def _figures(review: Review) -> Table:
    sides = (review.white, review.black)
    table = Table(box=None, pad_edge=False)
    table.add_column()
    for name in ("White", "Black"):
        table.add_column(name, justify="right")

    def percent(value: float | None) -> str:
        return "–" if value is None else f"{whole(value)}%"

    table.add_row("Accuracy", *(percent(side.accuracy) for side in sides))
    if theirs := review.game.chesscom_accuracy:
        table.add_row("Chess.com's own accuracy", *(f"{value:.1f}" for value in theirs))
    for phase in (phase for phase in Phase if phase in review.white.phases):
        table.add_row(f"  {phase}", *(wording.phase_figure(review, side, phase) for side in sides))
    losses = ("–" if side.acpl is None else str(side.acpl) for side in sides)
    table.add_row("Average centipawn loss", *losses)
    for label in (label for label in Label if any(side.counts[label] for side in sides)):
        table.add_row(label.title(), *(str(side.counts[label]) for side in sides))
    return table


def _graph(review: Review) -> str:
    wins = [win_percent(score) for score in review.scores]
    width = min(len(wins), _GRAPH_WIDTH)
    sampled = (wins[column * (len(wins) - 1) // (width - 1)] for column in range(width))
    return "".join(_BLOCKS[int(win / 100 * len(_BLOCKS))] for win in sampled)

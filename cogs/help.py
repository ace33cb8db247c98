"""/help: the commands, the labels and their limits."""

from discord import app_commands
from discord.ext import commands

from bot.app import Kibitz, anywhere
from cogs import _routes as routes
from cogs._cards import Card, embed, menu
from cogs._replies import chosen, edit, send
from cogs._routes import Interaction

_PAGES = {
    "Getting started": """
**Review a game.** Paste a Lichess or Chess.com link, or use `/review` with a link, a PGN or a \
file. After `/link`, `/review game:last` takes your latest game. Only finished games are reviewed.
**Learn from it.** *Key moments* walks you through it, and tells you its story if you played. \
*Show why* and *Show best* play the lines on the board, *Try again* hides the answer, and \
`/progress` shows your trends.
**Club ratings.** `/elo` records a game; `/rating` and `/leaderboard` show where you stand. \
`/claim` gets you your name on the club's roster. Organisers start with `/club setup`.
**Tournaments.** Press *Join* on an event, and *My game* on each round. `/tournament standings` \
shows the table. Organisers start with `/tournament create`.
**Calculators.** `/accuracy` works from move counts, and `/elo-calc` from two ratings.
**Your data.** `/privacy` shows it and erases it.""",
    "Tournaments": """
**Players.** *Join* enters you. *My game* has your opponent and colour, and takes your result; so \
does `/elo`. `/tournament bye` books a round off, and `/tournament withdraw` takes you out.
**Organisers.** `/tournament create` opens a Swiss or a round robin, and `/tournament add` enters \
guests. `/tournament pair` previews each round and publishes it. *Enter results* goes through \
the boards, and *Print* is for the wall. After the last result the podium is posted.
**When it goes wrong.** `/tournament result` corrects a board, `/tournament board` changes one, \
and `/tournament take-back` removes a round that has no result.
**From elsewhere.** `/tournament import` takes a TRF file, or a Lichess arena or Swiss.""",
    "Lichess labels": """
By the points of win chance, out of 100, that a move loses.
**Inaccuracy ?!** from 5
**Mistake ?** from 10
**Blunder ??** from 15
Allowing or missing a forced mate is a blunder, but only a mistake beyond ±7 and an inaccuracy \
beyond ±10. In a decided game even a lost piece may pass, since the chances barely move.""",
    "Chess.com-style labels": """
By points of win chance too. Chess.com publishes the limits but not its curve, so this uses \
Lichess's, a little flatter at low ratings and steeper at high ones.
**Best** the engine's move, or nothing lost
**Excellent** under 2 · **Good** under 5
**Inaccuracy** under 10 · **Mistake** under 20 · **Blunder** from 20, if it loses a \
piece or the game
**Book** a known opening position, unless the move is a mistake or worse
**Miss** a mistake that passes up the opponent's error or a win of material
**Brilliant !!** a sound piece sacrifice, best or nearly, in a game not won anyway
**Great !** the one good move, unless it is obvious, as a recapture is
Brilliant and Great show under every scheme, and come a little easier at lower ratings. They \
are rules of thumb: they measure material and scores, not how hard a move was to see.""",
    "Centipawn labels": """
By how far the score falls, in hundredths of a pawn. The first rule that fits counts.
**Brilliant** finds a forced mate from +5 or less
**Blunder** allows a forced mate
**Book** a level, quiet move among the first seven
**Great** the engine's move
**Good** up to 30 · **Inaccuracy** under 100 · **Mistake** under 300 · **Blunder** from 300
It is harsh in decided games: +9 to +6 is a blunder.""",
    "Why the sites' figures differ": """
Accuracy here is Lichess's formula. Where Lichess has analysed the game, its scores are used and \
the figures match its page.
Otherwise the engine is another version with less time, so a move near a limit can fall on either \
side of it, and accuracy can be a point or two off. *Deeper* looks harder.
Chess.com's accuracy formula is its own and unpublished, so its figure differs more.
Accuracy is no rating, and no evidence of cheating: short and one-sided games score high.""",
}


class Help(commands.Cog):
    @app_commands.command()
    @anywhere
    async def help(self, interaction: Interaction) -> None:
        """What Kibitz does, and what each label means"""
        await send(interaction, _card(next(iter(_PAGES))))


@routes.HELP.handler
async def _turn(interaction: Interaction) -> None:
    await edit(interaction, _card(chosen(interaction)))


def _card(topic: str) -> Card:
    topics = menu("Topic", routes.HELP.id(), [(name, name) for name in _PAGES], topic)
    return Card(embed(topic, _PAGES[topic]), [topics], private=True)


async def setup(bot: Kibitz) -> None:
    await bot.add_cog(Help())

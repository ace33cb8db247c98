"""/help: what to do for each job, and what the labels mean."""

from discord import app_commands
from discord.ext import commands

from bot.app import Kibitz, anywhere
from cogs.common import routes
from cogs.common.replies import Reply, embed, menu
from cogs.common.responding import chosen, edit, send
from cogs.common.routes import Interaction

# By id, which posted menus carry for ever. A page's first line is its title.
_PAGES = {
    "start": """What do you want to do?
**Review a game.** Paste its Lichess or Chess.com link, or use `/review`.
**Get better.** `/link` your account and `/follow` it. Then `/progress` says what costs you most, \
and `/train` brings your mistakes back. `/openings` shows what you play.
**Play at the club.** `/elo` records a game, `/challenge` starts one on Lichess, and \
`/leaderboard` shows the table.
**Join in.** `/together` opts you in to the club's puzzles and digest.
**Run the club.** Organisers start with `/club setup`.
**See or erase your data.** `/privacy`

The menu has more on each.""",
    "review": """Review a game
**Send it.** Paste a link or a PGN, attach a file, or use `/review`. After `/link`, \
`/review game:last` takes your latest game. Only finished games are reviewed.
**Go through it.** *Key moments* is a private walk, and tells you the story if you played. \
*Show why* plays the line on the board, and *Try again* hides the answer.
**Ask about it.** Reply to the review with “what if 7...Bb6?” or “why not castle on move 4?” \
*What if…* in the walk opens a board for your own lines. You get {what_ifs} answers an hour.
**Look harder.** *Deeper* runs a longer search, and *More* has the annotated PGN.
**No game, only counts?** `/accuracy` estimates from those.""",
    "improve": """Get better
**Bring your games.** `/link` your Lichess or Chess.com name, then `/follow`: your last 30 games \
are reviewed quietly, and then each new one. For a game over the board, review its PGN, open \
*Key moments*, and press *I was White* or *I was Black* under *More*.
**See what costs you most.** `/progress` ranks your kinds of mistake, and opens their positions. \
*Compare* sets you beside your opponents.
**Learn them.** `/train` gives a set of ten. Each comes back, sooner if you got it wrong, until \
it is learnt. Finish a set a day to keep a streak.
**Know your openings.** `/openings` shows what you play and the errors that you repeat. \
`/repertoire` takes a PGN, a Lichess study or your usual moves, and drills them.
**With a coach.** `/coach allow:` lets one see your progress and set you positions. `/coach` \
takes that back.""",
    "play": """Play at the club
**Record a game.** `/elo opponent: result:`, or `/elo game:` with a link. Your opponent confirms it.
**A result is wrong?** Press *Dispute* on it, or *Undo* on your own report. After the next round \
or the season's end, it changes only if your opponent or an organiser agrees.
**See where you stand.** `/rating` and `/leaderboard`. `/elo-calc` shows what a game is worth.
**On the roster already?** `/claim` your name, to get its rating and games.
**Play in a tournament.** Press *Join*. On each round, *My game* has your opponent and takes your \
result. `/tournament bye` books a round off, and `/tournament standings` shows the table. \
*Offer times* agrees when to play.
**Climb the ladder.** `/ladder join`, then `/ladder challenge` somebody above you.
**Play now.** `/challenge` makes a Lichess game, and takes its result.
**Play for a team.** Press *I can play* on a fixture. `/team show` lists them all.""",
    "together": """Join in: puzzles and the digest
**Opt in** with `/together`, which also shows what this server has turned on. Until then you are \
not named, and your games are not used.
**Solve.** Press *Solve* on a puzzle. Your guesses are private, and solvers are listed.
**Share.** In *Key moments*, *Share* under *More* posts the position as a puzzle with a thread.
**Be in the digest.** It praises the week's best by name, and names nobody for a mistake. For your \
online games to count, prove your account in `/follow`.""",
    "club": """Run the club
**Start** with `/club setup`, which lists what is left to do.
**Enter a night's results.** Paste them into `/club results`, or send a file with `/club import`.
**Put something right.** `/club pending` settles disputes, `/club edit` and `/club void` correct a \
result, and `/club undo` takes back a change that `/club history` lists.
**Look after players.** `/club roster`, `/club claims` and `/club merge`. A `/club tag` is \
private until you make it public.
**Turn on puzzles, the digest and coaches** with `/club together`.
**Skip confirming online games** between proven accounts with `/club settings proven_games:`.
**End a season** with `/club close-season`, and keep a copy with `/club export`.""",
    "tournament": """Run a tournament
**Open it.** `/tournament create` starts a Swiss, a round robin, a Keizer or a knockout. Members \
press *Join*, and `/tournament add` enters guests.
**Make it yours.** `/tournament swiss`, `keizer` and `knockout` have each format's rules. There \
are `/tournament sections` and `prizes`, and `/series` adds several events up.
**Each round.** `/tournament pair` previews it and publishes it. *Enter results* goes through \
the boards, and *Print* is for the wall. After the last result the podium is posted.
**When it goes wrong.** `/tournament result` corrects a board, `/tournament board` changes one, \
and `/tournament take-back` removes a round that has no result.
**From elsewhere.** `/tournament import` takes a TRF file, or a Lichess arena or Swiss.
**A ladder.** `/ladder create` pins one, and `/ladder order` takes your present order.""",
    "beyond": """Teams, rating offices and the public page
**Run a team.** An organiser uses `/team create`. Its captain adds the `/team squad` and each \
`/team fixture`, picks the `/team lineup`, and pastes the league's card into `/team card`.
**Teams within the club.** `/team event` starts a round robin or a knockout.
**Follow a Lichess team.** `/team follow` announces its events, and offers them for import.
**Report an event.** `/tournament export` gives FIDE's or US Chess's report, and says what it \
lacks. `/federation player` and `/federation event` fill that in.
**Publish.** `/page preview` shows the public page, and turns it on. `/page name shown:False` \
keeps your own name off it.""",
    "coach": """Coach a student
**Get access.** The server needs `/club together coaches:on`. Each student then names you with \
`/coach allow:`, and can take that back.
**See their games.** Pick them in `/coach`, or use `/progress student:`.
**Set a position.** Press *Assign* on one of their mistakes, or under *More* in any walk. It \
goes to the front of their `/train`, and `/coach` shows who has solved it.
**Set a repertoire.** `/repertoire student: file:` adds it to theirs.""",
    "lichess": """Lichess labels
By the points of win chance, out of 100, that a move loses.
**Inaccuracy ?!** from 5
**Mistake ?** from 10
**Blunder ??** from 15
Allowing or missing a forced mate is a blunder, but only a mistake beyond ±7 and an inaccuracy \
beyond ±10. In a decided game even a lost piece may pass, since the chances barely move.""",
    "chesscom": """Chess.com-style labels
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
    "centipawn": """Centipawn labels
By how far the score falls, in hundredths of a pawn. The first rule that fits counts.
**Brilliant** finds a forced mate from +5 or less
**Blunder** allows a forced mate
**Book** a level, quiet move among the first seven
**Great** the engine's move
**Good** up to 30 · **Inaccuracy** under 100 · **Mistake** under 300 · **Blunder** from 300
It is harsh in decided games: +9 to +6 is a blunder.""",
    "accuracy": """Why the sites' figures differ
Accuracy here is Lichess's formula. Where Lichess has analysed the game, its scores are used and \
the figures match its page.
Otherwise the engine is another version with less time, so a move near a limit can fall on either \
side of it, and accuracy can be a point or two off. *Deeper* looks harder.
Chess.com's accuracy formula is its own and unpublished, so its figure differs more.
Accuracy is no rating, and no evidence of cheating: short and one-sided games score high.""",
}
# What the menus of earlier releases carry instead of an id.
_EARLIER_VALUES = {
    "Getting started": "start",
    "What do you want to do?": "start",
    "Review a game": "review",
    "Get better": "improve",
    "Play at the club": "play",
    "Join in: puzzles and the digest": "together",
    "Run the club": "club",
    "Run a tournament": "tournament",
    "Coach a student": "coach",
    "Lichess labels": "lichess",
    "Chess.com-style labels": "chesscom",
    "Centipawn labels": "centipawn",
    "Why the sites' figures differ": "accuracy",
}


class Help(commands.Cog):
    @app_commands.command()
    @anywhere
    async def help(self, interaction: Interaction) -> None:
        """How to do what you came for, and what each label means"""
        await send(interaction, _reply(interaction, "start"))


@routes.HELP.handler
async def _turn(interaction: Interaction) -> None:
    value = chosen(interaction)
    await edit(interaction, _reply(interaction, _EARLIER_VALUES.get(value, value)))


def _reply(interaction: Interaction, page_id: str) -> Reply:
    titles = [(page.splitlines()[0], each) for each, page in _PAGES.items()]
    topics = menu("Topic", routes.HELP.id(), titles, page_id)
    allowance = interaction.client.services.settings.review.what_ifs_an_hour
    page = _PAGES[page_id].format(what_ifs=allowance)
    return Reply(embed(*page.splitlines()), [topics], private=True)


async def setup(bot: Kibitz) -> None:
    await bot.add_cog(Help())

"""/privacy: see what is stored about you, and erase it."""

from discord import ButtonStyle, app_commands
from discord.ext import commands

from bot.app import Kibitz, anywhere
from bot.privacy.erasure import erase
from bot.privacy.stored import data_of, site_names
from bot.text import counted
from cogs.common import routes
from cogs.common.pauses import drop_waiting
from cogs.common.proofs import proof_buttons
from cogs.common.replies import Reply, add_field, button, embed, note, plain
from cogs.common.responding import responds_privately, updates
from cogs.common.routes import Interaction


class Privacy(commands.Cog):
    @app_commands.command()
    @anywhere
    @responds_privately
    async def privacy(self, interaction: Interaction) -> Reply:
        """See what Kibitz stores about you, and erase it"""
        return await _what_is_stored(interaction)


async def _what_is_stored(interaction: Interaction) -> Reply:
    services = interaction.client.services
    data = await data_of(services.database, interaction.user.id)
    linked = await services.accounts.of(interaction.user.id)
    days = services.settings.privacy.keep_left_servers_days
    shown = embed(
        "What Kibitz stores about you",
        "All of it is filed under your Discord id. Chat messages are not stored.",
        footer=f"A server's data is erased {days} days after the bot leaves it.",
    )
    proven = await services.accounts.proven(interaction.user.id)
    names = [
        f"{site}: {plain(name)}{' (proven)' if f'{site}:{name}' in proven else ''}"
        for site, name in linked.items()
    ]
    add_field(shown, "Linked names", names or ["None"])
    club, following, training, community = data.club, data.following, data.training, data.community
    squads, answers = data.squads_and_answers
    ratings = [
        f"{counted(club.results, 'result')} in {counted(len(club.names), 'server')}",
        *(f"Under the name {plain(name)}" for name in dict.fromkeys(club.names)),
        *(f"Also noted: {plain(detail)}" for detail in dict.fromkeys(club.details)),
        counted(data.tournament_entries, "tournament entry", "tournament entries")
        + ", ladders included",
        counted(data.friendlies, "game from /challenge", "games from /challenge"),
        f"{counted(squads, 'team squad')}, and whether you were free for "
        f"{counted(answers, 'match', 'matches')}",
        *[f"The time zone {plain(data.time_zone or '')}, for offering times"]
        * bool(data.time_zone),
        f"{counted(club.changes, 'report or change', 'reports or changes')} made by you",
    ]
    add_field(shown, "Club ratings", ratings)
    reviews = [
        f"{counted(data.reviews.games, 'game')} that you asked for or claimed, and "
        f"{data.reviews.under_way} under way",
        f"{counted(data.reviews.kept_lines, 'what-if line')} kept for your PGN downloads",
        f"{counted(data.drafts, 'draft')}: questions, previews and practice games, kept for a week",
    ]
    add_field(shown, "Reviews", reviews)
    improving = [
        f"{counted(following.accounts, 'account')} followed, with "
        f"{counted(following.waiting_games, 'game')} waiting",
        f"{counted(training.games, 'game')} and {counted(training.mistakes, 'mistake')} "
        "for /progress",
        f"{counted(training.cards, 'card')} for /train, with how you did on each",
        *["Your streak, today's set, your daily limit and a time zone"] * training.has_a_habit,
    ]
    add_field(shown, "Following and training", improving)
    openings = [
        f"{counted(following.history, 'game')} fetched for /openings, up to move 20",
        f"{counted(data.openings.on_purpose, 'move')} that you play on purpose",
        f"{counted(data.openings.repertoire_plies, 'half-move')} in your repertoire, and "
        f"{counted(data.openings.set_for_students, 'part')} set for students",
        f"{counted(data.openings.shared_in, 'server')} whose members may see your openings",
    ]
    add_field(shown, "Openings", openings)
    together = [
        f"{counted(community.servers, 'server')} where you have opted in, with your display name",
        f"{counted(community.puzzles, 'puzzle')} from you, and {community.puzzles_tried:,} "
        "that you tried",
        f"{counted(community.coaches, 'coach', 'coaches')}, "
        f"{counted(community.students, 'student')} and "
        f"{counted(community.assignments, 'assignment')}",
    ]
    add_field(shown, "Together", together)
    return Reply(shown, [[button("Erase my data", routes.ERASE.id(False), ButtonStyle.danger)]])


@routes.ERASE.handler
@updates
async def _erase(interaction: Interaction, is_sure: bool) -> Reply:
    if not is_sure:
        return await _warning(interaction)
    drop_waiting(interaction.user.id)
    is_gone = await erase(interaction.client.services, interaction.user.id)
    later = "" if is_gone else " The database's log is in use, and is emptied once it is free."
    return note(f"Erased.{later} Messages already posted in Discord are not affected.")


async def _warning(interaction: Interaction) -> Reply:
    services, user_id = interaction.client.services, interaction.user.id
    warning = (
        "This cannot be undone, and holds for every server. You lose your ratings, progress, cards "
        "and repertoire, your games are no longer followed, and you leave any tournament or "
        "ladder. Your results stay under “Former member”, so that your opponents keep theirs."
    )
    names = await site_names(services.database, user_id)
    linked = await services.accounts.of(user_id)
    if contested := [account.partition(":")[2] for account, is_own in names.items() if not is_own]:
        warning += (
            f" {' and '.join(contested)} may be somebody else's, so it stays in other people's "
            "games unless you link and prove it first."
        )
    proofs = proof_buttons(linked, [account for account, is_own in names.items() if is_own])
    sure = button("Yes, erase it", routes.ERASE.id(True), ButtonStyle.danger)
    return note(warning, [sure, button("Cancel", routes.NEVER_MIND.id())], proofs)


async def setup(bot: Kibitz) -> None:
    await bot.add_cog(Privacy())

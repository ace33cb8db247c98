"""What /elo says when a report is not simply a new game."""

from dataclasses import replace

from discord import ButtonStyle

from bot.club.results.questions import Handled, WhichPlayer
from bot.club.results.reporting import RatedResult
from bot.club.results.second_reports import Fate, Filed
from bot.club.settings import Confirmation
from bot.club.values import Result, State, Wish
from cogs.common import routes
from cogs.common.organisers import calling_organisers
from cogs.common.people import member, named, settings_of
from cogs.common.replies import AMBER, Component, Reply, button, embed, note, plain
from cogs.common.responding import updates
from cogs.common.results import other_version, result_line, result_reply
from cogs.common.routes import Interaction

_WISHES = {
    Wish.UNDO: ("asks to take a result back", "Agree: take it back"),
    Wish.CASUAL: ("says that it was a casual game", "Agree: it was casual"),
    Wish.DISPUTE: ("disputes a result", "Agree: take it back"),
}


def which_player_reply(question: WhichPlayer) -> Reply:
    names = " or ".join(map(named, question.candidates))
    shown = embed(
        "Who did you play?",
        f"Nobody here is called {plain(question.written)}. Is that {names}?",
        colour=AMBER,
        footer="Nothing is recorded yet.",
    )
    row = [
        button(
            player.name, routes.WHICH_PLAYER.id(question.draft_id, player.id), ButtonStyle.primary
        )
        for player in question.candidates
    ]
    row.append(button("A new guest", routes.WHICH_PLAYER.id(question.draft_id, 0)))
    return Reply(shown, [row], private=True)


async def second_report_reply(interaction: Interaction, handled: Handled) -> Reply:
    filed, draft_id = handled.filed, handled.draft_id
    result, reporter = filed.outcome.result, plain(member(interaction.user).name)
    another = (
        [button("It was another game", routes.SAME_GAME.id(draft_id, False))] if draft_id else []
    )
    if filed.fate is Fate.UNCLEAR:
        return _same_game_question(filed, draft_id or "", another)
    if filed.fate is Fate.DISPUTED:
        if wish := filed.outcome.wish:
            notice = await wish_reply(interaction, filed.outcome, wish)
        else:
            notice = await dispute_notice(interaction, result)
        return replace(notice, rows=[[*notice.rows[0], *another]])
    text = f"That game was already recorded, as #{result.id}. {reporter}'s report"
    if result.state is not State.COUNTED:
        waits = embed(
            "Both players agree", result_line(result), "An organiser has yet to confirm it."
        )
        return Reply(waits, [another], text=f"{text} agrees.")
    verb = "confirms it" if filed.fate is Fate.CONFIRMED else "agrees, so it counts once"
    return Reply(result_reply(filed.outcome).embed, [another], text=f"{text} {verb}.")


def _same_game_question(filed: Filed, draft_id: str, another: list[Component]) -> Reply:
    shown = embed(
        "Is that the same game?",
        "This one is already recorded:",
        result_line(filed.outcome.result, may_date_guests=True),
        colour=AMBER,
        footer="Your report is not recorded yet.",
    )
    same = button("Same game", routes.NEVER_MIND.id())
    if filed.may_dispute:
        same = button("Same game: dispute it", routes.SAME_GAME.id(draft_id, True))
    return Reply(shown, [[*another, same]], private=True)


async def dispute_notice(interaction: Interaction, result: Result) -> Reply:
    who = plain(member(interaction.user).name)
    shown = embed(f"{who} disputes a result", result_line(result), colour=AMBER)
    reply = Reply(shown, [[button("Settle", routes.PENDING.id(0), ButtonStyle.primary)]])
    return await calling_organisers(interaction, reply, "a result is disputed.")


async def wish_reply(interaction: Interaction, outcome: RatedResult, wish: Wish) -> Reply:
    """A player asks for what they cannot do alone."""
    result, asker = outcome.result, member(interaction.user)
    settings = await settings_of(interaction)
    other = result.opponent_of(asker.id)
    may_agree = other.user_id and settings.confirmation is not Confirmation.ORGANISER
    who = f"{named(other)} or an organiser" if may_agree else "an organiser"
    asks, label = _WISHES[wish]
    if wish is Wish.DISPUTE and (score := other_version(result)):
        label = f"Agree: it was {score}"
    shown = embed(
        f"{plain(asker.name)} {asks}",
        result_line(result),
        outcome.board and f"{plain(outcome.board)}.",
        f"It keeps counting unless {who} agrees.",
        colour=AMBER,
    )
    refusal = "Organisers: let it stand" if wish is Wish.DISPUTE else "Let it stand"
    row = [
        button(words, routes.as_of(route.id(result.id, wish, asker.id), outcome.as_of))
        for words, route in ((label, routes.AGREE), (refusal, routes.LET_STAND))
    ]
    reply = Reply(shown, [row])
    if wish is Wish.DISPUTE or not may_agree:
        reply = await calling_organisers(interaction, reply, "a result is in question.")
    if not other.user_id:
        return reply
    text = f"{reply.text} <@{other.user_id}>, this is about your game.".strip()
    return replace(reply, text=text, ping=[*reply.ping, other.user_id])


@routes.NEVER_MIND.handler
@updates
async def _never_mind(interaction: Interaction) -> Reply:
    return note("Nothing was changed.")

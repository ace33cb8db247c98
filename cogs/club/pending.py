"""/club pending: results that wait, to be settled one at a time or several at once."""

from bot.club.ledger.actions import Action
from bot.club.ledger.closed_seasons import closed_season_at
from bot.club.ledger.history import latest_change
from bot.club.results import corrections, reporting
from bot.club.results.corrections import Ruling
from bot.club.values import WAITING
from cogs.club.group import club, update_and_post
from cogs.common import routes
from cogs.common.organisers import changing, reading
from cogs.common.replies import Reply, embed, listed, menu, multiple_choice, pager, plain
from cogs.common.responding import all_chosen, browse, chosen, respond, responds_privately
from cogs.common.results import (
    change_reply,
    other_version,
    result_line,
    result_reply,
    taken_back_line,
)
from cogs.common.routes import Interaction

_PAGE, _ROOM = 15, 4000


@club.command()
async def pending(interaction: Interaction) -> None:
    """Settle disputed and unconfirmed results"""
    await respond(interaction, _pending_reply(interaction, 0), private=True)


@routes.PENDING.handler
async def _turn_pending(interaction: Interaction, page: int) -> None:
    await browse(interaction, _pending_reply(interaction, page))


async def _pending_reply(interaction: Interaction, page: int) -> Reply:
    async with reading(interaction) as reader:
        waiting = await corrections.waiting_results(reader, _PAGE + 1, page * _PAGE)
        as_of, on_page, lines = await latest_change(reader), waiting[:_PAGE], []
        for result in on_page:
            lines.append(result_line(result, may_date_guests=True))
            if season := await closed_season_at(reader, result.played_on.toordinal(), result.id):
                lines[-1] += f" · in {plain(season.name)}, a closed season"
            if earlier := await reporting.taken_back_before(reader, result):
                lines[-1] += f"\n{taken_back_line(earlier)}"

    def ruling(kind: Ruling) -> str:
        return routes.as_of(routes.RULING.id(kind), as_of)

    shown = embed(
        "Waiting results",
        listed(lines, _ROOM) or "Nothing is waiting.",
        footer=f"A result expires {reader.settings.expiry_days} days after it was reported.",
    )

    def options(if_questioned: str) -> list[tuple[str, str]]:
        """For one that counts, "reject" could be taken to mean the objection to it."""
        return [(if_questioned * r.is_questioned + r.label, str(r.id)) for r in on_page]

    unsettled = [(r.label, str(r.id)) for r in on_page if r.state in WAITING]
    versions = [
        (f"#{r.id} {r.first.name} {score} {r.second.name}", str(r.id))
        for r in on_page
        if (score := other_version(r))
    ]
    rows = [
        multiple_choice("Confirm these", ruling(Ruling.CONFIRM), options("Let it stand: ")),
        multiple_choice("Take the other version", ruling(Ruling.OTHER_VERSION), versions),
        multiple_choice("Reject these", ruling(Ruling.REJECT), options("Void the game: ")),
        menu("Settle one", routes.SETTLE.id(), unsettled) if unsettled else [],
        pager(routes.PENDING.id, page, len(waiting) > _PAGE),
    ]
    return Reply(shown, rows)


@routes.RULING.handler
async def _rule(interaction: Interaction, ruling: Ruling) -> None:
    async def replies() -> tuple[Reply, Reply]:
        ids = list(map(int, all_chosen(interaction)))
        async with changing(interaction, Action.SETTLE) as change:
            settled = await corrections.settle(change, ids, ruling, routes.drawn_at(interaction))
        title = "Rejected" if ruling is Ruling.REJECT else "Settled"
        left = "The others had been settled or changed meanwhile." * (len(settled) < len(ids))
        done = change_reply(change, title, listed(map(result_line, settled), _ROOM), left)
        return await _pending_reply(interaction, 0), done

    await update_and_post(interaction, replies())


@routes.SETTLE.handler
@responds_privately
async def _settle(interaction: Interaction) -> Reply:
    async with reading(interaction) as reader:
        whole = result_reply(await reporting.rated_result(reader, int(chosen(interaction))))
    return Reply(whole.embed, whole.rows)

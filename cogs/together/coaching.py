"""/coach: naming a coach, and a coach's students and assignments."""

import asyncio

import discord
from discord import ButtonStyle, app_commands
from discord.ext import commands

from bot.community.coaching import Aim, Assignment
from bot.errors import KibitzError
from bot.games.notation import line_text
from bot.pictures.board import position_picture
from bot.scoring.labels import Scheme
from bot.training.key_moments import KeyMoment
from bot.training.open_puzzles import HELD_BACK
from bot.training.report import moment_of
from bot.training.solving import HowSolved
from cogs.common import routes
from cogs.common.people import member, server_of
from cogs.common.replies import (
    Reply,
    Row,
    Upload,
    add_field,
    button,
    embed,
    listed,
    menu,
    menufuls,
    multiple_choice,
    note,
    pager,
    plain,
)
from cogs.common.responding import (
    all_chosen,
    browse,
    one_at_a_time,
    respond,
    responds_privately,
    update,
)
from cogs.common.review_access import Visit
from cogs.common.routes import Interaction

_A_PAGE = 4
_TITLES = {Aim.PUNISH: "Punish {}", Aim.IMPROVE: "Better than {}", Aim.FIND: "Find {}"}
_OUTCOMES = {
    HowSolved.CLEAN: "✓ Solved",
    HowSolved.HELPED: "✓ After a hint or a retry",
    HowSolved.SHOWN: "✗ Saw the answer",
    None: "Not yet",
}


class Coaches(commands.Cog):
    @app_commands.command()
    @responds_privately
    async def coach(self, interaction: Interaction, allow: discord.Member | None = None) -> Reply:
        """Let a coach see your progress, or see your own students and what they solved

        Args:
            allow: The member who may see your /progress and set you positions
        """
        if allow:
            if allow.bot:
                raise KibitzError("A coach has to be a person.")
            coaching = interaction.client.services.community.coaching
            await coaching.allow(server_of(interaction), member(interaction.user), member(allow))
        return await _reply(interaction, 0)


@routes.COACH.handler
async def _turn(interaction: Interaction, page: int) -> None:
    await browse(interaction, _reply(interaction, page))


@routes.END_COACHING.handler
async def _take_back(interaction: Interaction, coach_id: int) -> None:
    await update(interaction, _end(interaction, interaction.user.id, coach_id))


@routes.DROP_STUDENT.handler
async def _drop(interaction: Interaction, student_id: int) -> None:
    await update(interaction, _end(interaction, student_id, interaction.user.id))


async def _end(interaction: Interaction, student_id: int, coach_id: int) -> Reply:
    coaching = interaction.client.services.community.coaching
    await coaching.end(server_of(interaction), student_id, coach_id)
    return await _reply(interaction, 0)


async def _reply(interaction: Interaction, page: int) -> Reply:
    services, server_id = interaction.client.services, server_of(interaction)
    coaching, user_id = services.community.coaching, interaction.user.id
    # Even while coaching is off, a member can take back what they allowed.
    if not (coaches := await coaching.coaches_of(server_id, user_id)):
        await coaching.require_on(server_id)
    students = await coaching.students_of(server_id, user_id)
    said = "" if students else "Nobody else sees your progress. Name a coach with /coach allow:."
    if coaches:
        names = ", ".join(f"**{plain(name)}**" for name in coaches.values())
        said = f"{names} can see your /progress and openings here, set positions for your /train, "
        said += "and add to your /repertoire."
        said += " Tell them to look in /coach."
    shown = embed("Coaching", said)
    row = [button(f"Take back from {n}", routes.END_COACHING.id(i)) for i, n in coaches.items()]
    rows: list[Row] = []
    if students:
        add_field(shown, "Your students", [", ".join(map(plain, students.values()))])
        shown.set_footer(text="Assign is on a student's positions, and on any key moment.")
        given = await coaching.assigned_by(server_id, user_id)
        for assignment in given[page * _A_PAGE :][:_A_PAGE]:
            add_field(shown, _TITLES[assignment.aim].format(assignment.move), _outcomes(assignment))
        row += pager(routes.COACH.id, page, (page + 1) * _A_PAGE < len(given))
        for options in menufuls([(name, str(id_)) for id_, name in students.items()]):
            rows.append(menu("See a student's progress", routes.PICK_STUDENT.id(), options))
    return Reply(shown, [*rows, row])


def _outcomes(assignment: Assignment) -> list[str]:
    lines = []
    for outcome, words in _OUTCOMES.items():
        if names := sorted(plain(name) for name, its in assignment.outcomes if its is outcome):
            lines.append(f"{words} ({len(names)}): " + listed(names, 220).replace("\n", ", "))
    return lines


@routes.ASSIGN_MOMENT.handler
async def _from_review(interaction: Interaction, review_id: str, scheme: Scheme, ply: int) -> None:
    async def reply() -> Reply:
        review = await interaction.client.services.review.reviewer.load(review_id, scheme)
        moment = await asyncio.to_thread(KeyMoment.of, review, review.moves[ply - 1])
        return await _offer(interaction, moment, review_id)

    with one_at_a_time(("practice", interaction.user.id)):
        await respond(interaction, reply(), private=True)


@routes.ASSIGN_MISTAKE.handler
async def _from_progress(interaction: Interaction, student_id: int, mistake_id: int) -> None:
    async def reply() -> Reply:
        services, server_id = interaction.client.services, server_of(interaction)
        await services.community.coaching.student_name(server_id, interaction.user.id, student_id)
        moment, review_id = await moment_of(services.database, student_id, mistake_id)
        return await _offer(interaction, moment, review_id)

    with one_at_a_time(("practice", interaction.user.id)):
        await respond(interaction, reply(), private=True)


async def _offer(interaction: Interaction, moment: KeyMoment, review_id: str) -> Reply:
    community, server_id = interaction.client.services.community, server_of(interaction)
    if await community.puzzles.is_given_away_by(moment, review_id, server_id):
        raise KibitzError(HELD_BACK)
    coaching, coach = community.coaching, interaction.user.id
    draft_id, exercise = await coaching.prepare(server_id, coach, moment, review_id)
    board = exercise.board()
    title = _TITLES[Aim.of(exercise)].format(exercise.moment.written)
    shown = embed(title, footer="It goes to the front of their /train, with no names.")
    add_field(shown, "The answer", [line_text(board, line.moves) for line in exercise.lines])
    students = await coaching.students_of(server_id, coach)
    rows = [
        multiple_choice("Assign it to", routes.ASSIGN_TO.id(draft_id, False), options)
        for options in menufuls([(name, str(id_)) for id_, name in students.items()])
    ]
    to_all = button("All my students", routes.ASSIGN_TO.id(draft_id, True), ButtonStyle.primary)
    picture = await asyncio.to_thread(position_picture, board, board.turn)
    alt = f"The position. FEN: {board.fen()}"
    return Reply(shown, [*rows, [to_all]], Upload("board.png", picture, alt))


@routes.ASSIGN_TO.handler
@responds_privately
async def _assign(interaction: Interaction, draft_id: str, to_all: bool) -> Reply:
    chosen = None if to_all else [int(value) for value in all_chosen(interaction)]
    coaching, coach = interaction.client.services.community.coaching, interaction.user.id
    await Visit.of(interaction).require(await coaching.review_behind(coach, draft_id))
    names = await coaching.assign(server_of(interaction), coach, draft_id, chosen)
    said = f"Assigned to {', '.join(names)}. Tell them to run /train; /coach shows who solved it."
    return note(said, [button("My students", routes.COACH.id(0))])

"""Whose progress is shown: the member's own, or their student's. It is checked at every press."""

from dataclasses import dataclass

from discord import ButtonStyle

from bot.club.values import Member
from bot.errors import KibitzError
from bot.text import counted
from bot.training.report import ProgressReport, report_on
from cogs.common import routes
from cogs.common.replies import Component, button, plain
from cogs.common.routes import Interaction


@dataclass(frozen=True)
class Subject:
    member: Member
    is_own: bool

    @property
    def whose(self) -> str:
        return "Your" if self.is_own else f"{plain(self.member.name)}'s"

    @property
    def back(self) -> Component:
        return button("Back", routes.PROGRESS.id(self.member.id), ButtonStyle.primary)


async def subject_of(interaction: Interaction, member_id: int) -> Subject:
    if member_id == interaction.user.id:
        return Subject(Member(member_id, interaction.user.display_name), is_own=True)
    if interaction.guild_id is None:
        raise KibitzError("A coach sees a student's progress in the server where they were named.")
    coaching = interaction.client.services.community.coaching
    name = await coaching.student_name(interaction.guild_id, interaction.user.id, member_id)
    return Subject(Member(member_id, name), is_own=False)


async def report_for(interaction: Interaction, member_id: int) -> tuple[Subject, ProgressReport]:
    subject, services = await subject_of(interaction, member_id), interaction.client.services
    await services.training.record.catch_up(member_id)
    report = await report_on(services.database, member_id)
    if report.games:
        return subject, report
    if report.waiting:
        raise KibitzError(f"{counted(report.waiting, 'game')} to review first. Try again later.")
    if not subject.is_own:
        raise KibitzError(f"No reviewed game is known to be {subject.member.name}'s yet.")
    raise KibitzError(
        "No reviewed game is known to be yours yet. Use /link and then /follow, or open a "
        "review's Key moments and press “I was White” or “I was Black”."
    )

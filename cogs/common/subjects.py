"""Whose progress or openings are shown: the member's own, or their student's."""

from dataclasses import dataclass

from discord import ButtonStyle

from bot.club.values import Member
from bot.errors import KibitzError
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
    def back_to_progress(self) -> Component:
        return button("Back", routes.PROGRESS.id(self.member.id), ButtonStyle.primary)


async def subject_of(interaction: Interaction, member_id: int) -> Subject:
    """Every press checks it."""
    if member_id == interaction.user.id:
        return Subject(Member(member_id, interaction.user.display_name), is_own=True)
    if interaction.guild_id is None:
        raise KibitzError("A coach sees a student's progress in the server where they were named.")
    coaching = interaction.client.services.community.coaching
    name = await coaching.student_name(interaction.guild_id, interaction.user.id, member_id)
    return Subject(Member(member_id, name), is_own=False)

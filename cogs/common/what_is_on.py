"""What a server has turned on for its members to do together, in words."""

from datetime import UTC, datetime

from bot.club.settings import ClubSettings
from bot.community.schedule import ScheduledPost
from cogs.common.replies import plain, relative


def what_is_on(settings: ClubSettings) -> list[str]:
    return [
        "Share: " + ("**on**, on any key moment of a review" if settings.sharing else "off"),
        f"Puzzle of the day: {_when(settings, ScheduledPost.PUZZLE)}",
        f"Weekly digest: {_when(settings, ScheduledPost.DIGEST)}",
        "Coaches: " + ("**on**, with /coach" if settings.coaching else "off"),
    ]


def _when(settings: ClubSettings, what: ScheduledPost) -> str:
    if not (channel_id := what.channel(settings)):
        return "off"
    due = what.next_time(settings, datetime.now(UTC))
    time = f"on {due:%A}s at {due:%H:%M}" if what is ScheduledPost.DIGEST else f"at {due:%H:%M}"
    return f"**on**, in <#{channel_id}> {time} ({plain(settings.timezone)}), next {relative(due)}"

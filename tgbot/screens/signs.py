"""Signs that several screens share, and that are no part of what a game may rely on."""

NIGHT = "🏆"
MEDALS = ("🥇", "🥈", "🥉")

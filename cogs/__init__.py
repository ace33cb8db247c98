"""The Discord side: one cog per feature, with its embeds and buttons beside it."""

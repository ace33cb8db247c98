"""Many results at once: a night's sheet or a file -> Batch -> Preview -> one change. And export."""

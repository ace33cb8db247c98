"""A repertoire: reading and writing one, judging games by it, and drilling it."""

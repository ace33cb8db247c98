"""What all features store with: the database, its tables and migrations, drafts and notes."""

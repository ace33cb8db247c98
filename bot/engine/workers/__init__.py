"""Analysis on other machines, through Procrastinate's job queue in PostgreSQL."""

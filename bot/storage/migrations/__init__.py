"""Alembic migrations; bot/storage/migrate.py runs them."""

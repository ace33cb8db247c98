"""The one place where findings get their words."""

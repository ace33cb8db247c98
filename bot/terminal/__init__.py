"""What the `kibitz` commands print."""

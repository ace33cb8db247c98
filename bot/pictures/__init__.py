"""Boards, graphs and tables, drawn as PNG, GIF or PDF bytes."""

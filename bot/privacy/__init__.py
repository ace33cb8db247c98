"""What is stored about a member or a server, and erasing it."""

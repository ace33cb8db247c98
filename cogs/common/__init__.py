"""What the commands share: replies, routes, people and permissions."""

"""How work is run: background tasks, idle time, worker processes and logs."""

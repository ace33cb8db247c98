"""Refuse look-ups and connections beyond loopback. On PYTHONPATH, it guards child processes too."""

import sys


def guard(event, args):
    host = None
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = args[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(args[1], tuple):
        host = args[1][0]
    if host not in (None, "localhost", "127.0.0.1", "::1"):
        raise PermissionError(f"not loopback: {host}")


sys.addaudithook(guard)

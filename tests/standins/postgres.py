"""A real PostgreSQL server in a temporary folder, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def postgres_server():
    """Yields a function that makes an empty database and returns its URL.

    Its `outage` stops the server for a while. Only the user kibitz needs no password.
    """
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
    control = shutil.which("pg_ctl") or (debian and debian[-1])
    assert control, "PostgreSQL is not installed: run scripts/test"
    user, port = "postgres" if os.geteuid() == 0 else None, free_port()  # it will not run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def pg_ctl(*args):
            command = [control, "-D", f"{folder}/data", "-s", *args]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        def new_database(template="template1"):
            name, server = f"db{uuid.uuid4().hex}", f"postgresql://kibitz@127.0.0.1:{port}"
            with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
            return f"{server}/{name}"

        def start():
            pg_ctl("start", "-l", f"{folder}/log", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -F")

        @contextmanager
        def outage():
            pg_ctl("stop", "-m", "fast")
            try:
                yield
            finally:
                start()

        new_database.outage = outage
        pg_ctl("init", "-o", "-U kibitz -A trust -E UTF8 --locale C --no-sync")
        rules = "host all kibitz 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n"
        Path(folder, "data", "pg_hba.conf").write_text(rules)
        start()
        try:
            yield new_database
        finally:
            pg_ctl("stop", "-m", "immediate")

"""A web page as a picture, by a Chromium that is kept off the network."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

_FLAGS = (
    "--headless",
    "--window-size=500,2000",  # more than a page needs; the rest is clear, and is cut off
    "--default-background-color=00000000",
    "--force-device-scale-factor=2",
    "--disable-lcd-text",
    # Every host fails to resolve, even one given by number, and no proxy resolves it instead.
    "--host-resolver-rules=MAP * ^NOTFOUND",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
)


def photograph(html: str) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        page, shot = Path(folder, "page.html"), Path(folder, "shot.png")
        page.write_text(html, encoding="utf-8")
        command = ["chromium", *_FLAGS, f"--user-data-dir={folder}/profile", f"--screenshot={shot}"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")  # it does not start as root otherwise
        done = subprocess.run(
            [*command, page.as_uri()], capture_output=True, text=True, timeout=120
        )
        if not shot.exists():
            sys.exit(f"Chromium drew nothing:\n{done.stderr}")
        with Image.open(shot) as window:
            picture = window.crop(window.getbbox())
    # A palette keeps the file small.
    return picture.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)

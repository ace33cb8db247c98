"""A Debian mirror in a folder, which real apt reads, with a tiny source package of Stockfish."""

import hashlib
import subprocess
import tarfile


def mirror(folder, makefile, *, signed=True):
    """Returns the file to name in APT_CONFIG. Like Debian, it has the source in trixie alone."""
    etc, served, source = folder / "etc", folder / "served", folder / "stockfish-17" / "src"
    for each in (etc / "apt.conf.d", etc / "trusted.gpg.d", served, source):
        each.mkdir(parents=True)
    (source / "Makefile").write_text(makefile)
    (source / "nn-1.nnue").touch()
    with tarfile.open(tarball := served / "stockfish_17.orig.tar.gz", "w:gz") as tar:
        tar.add(source.parent, source.parent.name)
    packages = "Package: stockfish\nVersion: 15.1-4\nArchitecture: all\nFilename: s.deb\nSize: 1\n"
    sources = (
        "Package: stockfish\nBinary: stockfish\nVersion: 17-1\nDirectory: .\n"
        f"Checksums-Sha256:\n{_listed(tarball, served)}"
    )
    gpg = ["gpg", "--homedir", folder, "--batch", "--quiet", "--passphrase", ""]
    subprocess.run([*gpg, "--quick-generate-key", "mirror", "ed25519"], check=True)
    subprocess.run([*gpg, "--output", etc / "trusted.gpg.d/mirror.gpg", "--export"], check=True)
    for suite, name, text in (
        ("bookworm", "binary-all/Packages", packages),
        ("trixie", "source/Sources", sources),
    ):
        dist = served / "dists" / suite
        (index := dist / "main" / name).parent.mkdir(parents=True)
        index.write_text(text)
        (release := dist / "Release").write_text(
            f"Codename: {suite}\nDate: Sat, 01 Jan 2000 00:00:00 UTC\nSHA256:\n"
            + _listed(index, dist)
        )
        if signed or suite == "bookworm":
            subprocess.run(
                [*gpg, "--output", dist / "InRelease", "--clearsign", release], check=True
            )
    subprocess.run(["gpgconf", "--homedir", folder, "--kill", "gpg-agent"], check=True)
    (etc / "sources.list").write_text(f"deb [arch=all] copy:{served} bookworm main\n")
    (config := folder / "apt.conf").write_text(
        f'Dir::Etc "{etc}";\nAPT::Sandbox::User "root";\n'
        # A careless host, whose settings the build must not inherit.
        'Acquire::AllowInsecureRepositories "true";\nAPT::Get::AllowUnauthenticated "true";\n'
        f'APT::Update::Post-Invoke {{ "touch {etc}/hooked"; }};\n'
    )
    return config


def _listed(file, within):
    data = file.read_bytes()
    return f" {hashlib.sha256(data).hexdigest()} {len(data)} {file.relative_to(within)}\n"

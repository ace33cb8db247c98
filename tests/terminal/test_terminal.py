import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from bot.config import load_settings
from bot.errors import KibitzError
from tests.samples import LEGAL, SCHOLAR, SCHOLAR_EVALS, pgn
from tests.standins.sites import lichess_export


@pytest.fixture
def kibitz(tmp_path):
    def run(*args, text="", **env):
        env = os.environ | {"XDG_DATA_HOME": str(tmp_path), "KIBITZ_REVIEW__EFFORT": "quick"} | env
        command = [Path(sys.executable).with_name("kibitz"), *args]
        return subprocess.run(
            command, input=text, env=env, capture_output=True, text=True, cwd=tmp_path
        )

    return run


def test_with_no_token_a_classic_is_reviewed(kibitz):
    shown = kibitz().stdout
    assert "Morphy" in shown and "Turning point" in shown and "DISCORD_TOKEN" in shown


def test_what_if_is_answered_as_text_or_json_and_an_unclear_one_is_refused(kibitz):
    def asking(question, *more):
        return kibitz("review", "-", "--what-if", question, *more, text=pgn(SCHOLAR))

    assert "It is much better than the game's 3…Nf6??" in asking("3...Qe7").stdout
    printed = json.loads(asking("3...g6 4.Qxe5+", "--json").stdout)
    asked, review = printed["what_if"], printed["moves"]
    assert (asked["ply"], asked["comparison"], asked["explained"]) == (6, "much better", 7)
    assert [move["label"] for move in asked["moves"]] == ["best", "blunder"]
    assert asked["played"].items() <= review[5].items() and asked["best"]["cp"] == review[4]["cp"]
    assert asked["findings"][0]["material"]["won"] == ["queen"] and asked["cp"] < -300
    unclear = asking("3...Ne7")
    assert unclear.returncode == 2 and "“3…Nge7” or “3…Nce7”" in unclear.stderr


def test_json_is_a_line_a_game_and_a_backup_restores(kibitz, tmp_path):
    done = kibitz(
        "review", "-", "--all", "--json", text=pgn(SCHOLAR) + pgn("e4 e9 d4 d5") + pgn(LEGAL)
    )
    first, second = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 2 and done.stderr.startswith("kibitz: game 2")
    assert (first["scheme"], len(second["moves"])) == ("chesscom", 13)
    blunder = {
        "ply": 6,
        "uci": "g8f6",
        "cp": None,
        "mate": 1,
        "label": "blunder",
        "motifs": ["mate"],
    }
    assert blunder.items() <= first["moves"][5].items()
    backup = kibitz("backup").stdout.strip()
    assert (
        kibitz("restore", backup, KIBITZ_DATABASE__URL=f"sqlite:///{tmp_path}/new.db").returncode
        == 0
    )
    assert b"d1h5" in (tmp_path / "new.db").read_bytes()


def test_lichess_analysis_needs_no_engine_unless_fresh(kibitz):
    export = json.dumps(lichess_export("abcd1234", SCHOLAR) | {"analysis": SCHOLAR_EVALS})
    no_engine = {"text": export, "KIBITZ_ENGINE__PATH": "/no/such/engine"}
    assert (
        json.loads(kibitz("review", "-", "--json", **no_engine).stdout)["black"]["counts"][
            "blunder"
        ]
        == 1
    )
    refused = kibitz("review", "-", "--fresh", **no_engine)
    assert refused.returncode == 2 and len(refused.stderr.splitlines()) == 1


def test_pgn_prints_what_was_read(kibitz):
    assert "3. Qh5 Nf6 4. Qxf7# 1-0" in kibitz("pgn", "-", text="e4 e5 Lc4 Sc6 Dh5 Sf6 Df7").stdout


def test_doctor_names_the_fix_and_never_the_token(kibitz):
    sick = kibitz("doctor")
    assert sick.returncode == 2 and "nodes a second" in sick.stdout and "Reset Token" in sick.stdout
    well = kibitz("doctor", DISCORD_TOKEN="hush-hush")
    assert well.returncode == 0 and "hush" not in well.stdout + well.stderr


def test_doctor_does_not_wait_for_discord_py_unless_it_goes_online(kibitz):
    imported = kibitz("doctor", PYTHONPROFILEIMPORTTIME="1").stderr.split()
    assert "bot.terminal.doctor" in imported and "discord" not in imported


def test_a_worker_needs_postgresql(kibitz):
    assert "PostgreSQL" in kibitz("worker").stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[engine]\nprocesses = -1", "engine.processes"),
        ("[engine]\nprocess = 1", "no such key"),
        ("[engine", "not valid TOML"),
    ],
)
def test_bad_config_names_the_key(tmp_path, text, cause):
    (tmp_path / "config.toml").write_text(text)
    with pytest.raises(KibitzError, match=cause):
        load_settings(tmp_path / "config.toml")


def test_the_environment_overrides_the_file(tmp_path, monkeypatch):
    (tmp_path / "config.toml").write_text("[engine]\nprocesses = 3\nhash_mb = 8", "utf-16")
    monkeypatch.setenv("KIBITZ_ENGINE__PROCESSES", "5")
    engine = load_settings(tmp_path / "config.toml").engine
    assert (engine.processes, engine.hash_mb) == (5, 8)


def test_child_processes_are_kept_to_loopback():
    # Only the audit event is raised: nothing is looked up.
    probe = "import sys; sys.audit('socket.gethostbyname', 'outside.invalid')"
    assert (
        "not loopback"
        in subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True).stderr
    )


def test_a_legacy_file_is_named_on_stderr_and_can_be_overridden(kibitz, tmp_path):
    (tmp_path / "game.pgn").write_text(pgn(SCHOLAR, White="Kovář, Jiří"), "cp1250")
    guessed = kibitz("pgn", "game.pgn")
    assert "Kovář, Jiří" in guessed.stdout and "Windows-1250" in guessed.stderr
    told = kibitz("review", "game.pgn", "--json", "--encoding", "cp1252")
    assert json.loads(told.stdout)["white"]["name"] == "Kováø, Jiøí"


def test_a_mate_in_two_plies_scores_both_sides(kibitz):
    text = pgn("1. Ra1 Rxa1#", "0-1", FEN="6k1/5ppp/8/8/8/8/r4PPP/1R4K1 w - - 0 1")
    review = json.loads(kibitz("review", "-", "--json", text=text).stdout)
    assert review["white"]["accuracy"] < 20
    assert (review["black"]["accuracy"], review["black"]["acpl"]) == (100, 0)

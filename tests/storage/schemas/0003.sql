-- A database as schema 0003 stored it. Never edit this: a new schema gets a file of its own.
BEGIN TRANSACTION;
CREATE TABLE accounts (
	user_id BIGINT NOT NULL,
	site TEXT NOT NULL,
	name TEXT NOT NULL,
	PRIMARY KEY (user_id, site)
);
INSERT INTO "accounts" VALUES(100000000000000000,'lichess','ann');
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0003');
CREATE TABLE boards (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	server_id BIGINT NOT NULL,
	tournament_id INTEGER NOT NULL,
	round_id INTEGER NOT NULL,
	number INTEGER NOT NULL,
	is_listed BOOLEAN NOT NULL,
	white_id INTEGER NOT NULL,
	black_id INTEGER,
	marks TEXT,
	challenge TEXT,
	watched_until DATETIME,
	FOREIGN KEY(black_id) REFERENCES entrants (id),
	FOREIGN KEY(round_id) REFERENCES rounds (id),
	FOREIGN KEY(server_id) REFERENCES servers (id),
	FOREIGN KEY(tournament_id) REFERENCES tournaments (id),
	FOREIGN KEY(white_id) REFERENCES entrants (id)
);
INSERT INTO "boards" VALUES(1,1,1,1,1,1,1,2,NULL,NULL,NULL);
INSERT INTO "boards" VALUES(2,1,1,1,0,1,3,NULL,'H',NULL,NULL);
CREATE TABLE changes (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	server_id BIGINT NOT NULL,
	action TEXT NOT NULL,
	actor_id BIGINT,
	at DATETIME NOT NULL,
	undone_by INTEGER,
	FOREIGN KEY(server_id) REFERENCES servers (id)
);
INSERT INTO "changes" VALUES(1,1,'report',100000000000000000,'2026-12-25 11:50:44.972211',NULL);
INSERT INTO "changes" VALUES(2,1,'confirm',100000000000000001,'2026-12-25 11:50:45.010435',NULL);
INSERT INTO "changes" VALUES(3,1,'spelling',100000000000000001,'2026-12-26 08:00:00.000000',NULL);
INSERT INTO "changes" VALUES(4,1,'tournament',100000000000000009,'2026-12-29 18:20:22.292746',NULL);
INSERT INTO "changes" VALUES(5,1,'tournament',100000000000000009,'2026-12-29 18:20:22.380303',NULL);
INSERT INTO "changes" VALUES(6,1,'tournament',100000000000000009,'2026-12-29 18:20:22.591159',NULL);
INSERT INTO "changes" VALUES(7,1,'tournament',100000000000000009,'2026-12-29 18:20:22.648817',NULL);
CREATE TABLE claims (
	server_id BIGINT NOT NULL,
	user_id BIGINT NOT NULL,
	player_id INTEGER,
	name TEXT NOT NULL,
	PRIMARY KEY (server_id, user_id),
	FOREIGN KEY(server_id) REFERENCES servers (id)
);
INSERT INTO "claims" VALUES(1,100000000000000000,3,'Ann');
CREATE TABLE drafts (
	id TEXT NOT NULL,
	user_id BIGINT NOT NULL,
	content BLOB NOT NULL,
	created_at DATETIME NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "drafts" VALUES('f76b79ea00a58424',100000000000000000,X'7801AB56CACD2F4B2D56B252888EAD050020120479','2026-12-25 11:50:45.115460');
INSERT INTO "drafts" VALUES('e18a7499e9eaeba3',100000000000000009,X'78013D8D5D0AC3201084AF22FBEC83BA9B187B82DE2184B046A585D480924228BD7B2DFD79FC663E661E50B63D07B12538092D05D458EEB17C21EF37FF07CFF55A5B018E3059E3D83B4DA47A133144221B155B8FDE765D327631C87D440CC3A0530A765144D83B562A12B41BBF7109EFB5716CAF468ABCAFAB147A9262C41FC1B9A96A6A19043E9AFC91E05A677FCC17CEA16589D71A9F2FA88A37F3','2026-12-29 18:20:22.564030');
CREATE TABLE edits (
	change_id INTEGER NOT NULL,
	subject TEXT NOT NULL,
	row_id INTEGER NOT NULL,
	"before" JSON NOT NULL,
	"after" JSON NOT NULL,
	PRIMARY KEY (change_id, subject, row_id),
	FOREIGN KEY(change_id) REFERENCES changes (id)
);
INSERT INTO "edits" VALUES(1,'results',1,'{"state": "withdrawn", "source": null}','{"state": "pending", "source": "event 5"}');
INSERT INTO "edits" VALUES(2,'results',1,'{"state": "pending"}','{"state": "counted"}');
INSERT INTO "edits" VALUES(3,'players',1,'{"spellings": [], "prior_games": null}','{"spellings": ["Lee, Ann"], "prior_games": 12}');
INSERT INTO "edits" VALUES(4,'tournaments',1,'{"state": "undone"}','{"state": "open"}');
INSERT INTO "edits" VALUES(4,'entrants',1,'{"state": "removed"}','{"state": "playing"}');
INSERT INTO "edits" VALUES(4,'entrants',2,'{"state": "removed"}','{"state": "playing"}');
INSERT INTO "edits" VALUES(4,'entrants',3,'{"state": "removed"}','{"state": "playing"}');
INSERT INTO "edits" VALUES(5,'entrants',3,'{"byes": {}}','{"byes": {"1": "H"}}');
INSERT INTO "edits" VALUES(6,'entrants',1,'{"seed": null, "rating": null}','{"seed": 1, "rating": 1520}');
INSERT INTO "edits" VALUES(6,'entrants',2,'{"seed": null, "rating": null}','{"seed": 3, "rating": 1480}');
INSERT INTO "edits" VALUES(6,'entrants',3,'{"seed": null, "rating": null}','{"seed": 2, "rating": 1500}');
INSERT INTO "edits" VALUES(6,'rounds',1,'{"is_published": false}','{"is_published": true}');
INSERT INTO "edits" VALUES(7,'results',1,'{"board_id": null}','{"board_id": 1}');
CREATE TABLE entrants (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	server_id BIGINT NOT NULL,
	tournament_id INTEGER NOT NULL,
	player_id INTEGER,
	name TEXT,
	state TEXT NOT NULL,
	rating INTEGER,
	seed INTEGER,
	byes JSON,
	checked_in INTEGER,
	final JSON,
	FOREIGN KEY(server_id) REFERENCES servers (id),
	FOREIGN KEY(tournament_id) REFERENCES tournaments (id)
);
INSERT INTO "entrants" VALUES(1,1,1,1,NULL,'playing',1520,1,NULL,NULL,NULL);
INSERT INTO "entrants" VALUES(2,1,1,2,NULL,'playing',1480,3,NULL,NULL,NULL);
INSERT INTO "entrants" VALUES(3,1,1,3,NULL,'playing',1500,2,'{"1": "H"}',NULL,NULL);
CREATE TABLE jobs (
	id BIGINT NOT NULL,
	user_id BIGINT NOT NULL,
	request JSON NOT NULL,
	destination JSON NOT NULL,
	created_at DATETIME NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "jobs" VALUES(5,100000000000000000,'{"game": {"moves": "e2e4 e7e5 f1c4 b8c6 d1h5 g8f6 h5f7", "white": {"name": "Ann", "rating": 1642, "account": "lichess:ann"}, "black": {"name": "Ben", "rating": 1580, "account": "lichess:ben"}, "result": "1-0", "fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "chess960": false, "clocks": [], "tags": {"Site": "https://lichess.org/abcd1234", "Date": "2026.03.14", "TimeControl": "600+5"}, "url": "https://lichess.org/abcd1234", "truncated": false}, "effort": "quick", "scheme": "lichess", "given": {"positions": [["+15", null, null], ["+18", null, null], ["+21", null, null], ["0", null, null], ["+12", null, null], ["-38", "-38 g7g6 h5f3 g8f6", null], ["#+1", null, null]], "scored_by": "Lichess", "effort": null, "provisional": false}, "focus": {"ply": 0, "side": null}, "earlier_id": null}','{"event_id": 5, "user_id": 100000000000000000, "channel_id": 6, "server_id": 1, "token": null, "expires": 0, "message_id": null, "reply_to": null}','2026-12-25 11:50:45.126895');
CREATE TABLE notes (
	"key" TEXT NOT NULL,
	value TEXT NOT NULL,
	PRIMARY KEY ("key")
);
INSERT INTO "notes" VALUES('server 1 ledger','[1, 2, 1, 0, 56, 7480000]');
CREATE TABLE players (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	server_id BIGINT NOT NULL,
	user_id BIGINT,
	name TEXT NOT NULL,
	start_rating DOUBLE,
	merged_into INTEGER, on_roster BOOLEAN DEFAULT 0 NOT NULL, erased BOOLEAN DEFAULT 0 NOT NULL, prior_games INTEGER, pool_starts JSON, spellings JSON, tags JSON, handles JSON,
	FOREIGN KEY(server_id) REFERENCES servers (id),
	CONSTRAINT one_player_per_member UNIQUE (server_id, user_id)
);
INSERT INTO "players" VALUES(1,1,100000000000000000,'Ann',NULL,NULL,1,0,12,'{"blitz": [1700.0, 30, [739000, 1]]}','["Lee, Ann"]','["juniors"]','["lichess:ann"]');
INSERT INTO "players" VALUES(2,1,100000000000000001,'Ben',NULL,NULL,0,0,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "players" VALUES(3,1,NULL,'Dev',NULL,NULL,0,0,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE readers (
	user_id BIGINT NOT NULL,
	review_id TEXT NOT NULL,
	played_white BOOLEAN,
	PRIMARY KEY (user_id, review_id)
);
INSERT INTO "readers" VALUES(100000000000000000,'91959b3018e777df25bb',1);
CREATE TABLE results (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	server_id BIGINT NOT NULL,
	first_id INTEGER NOT NULL,
	second_id INTEGER NOT NULL,
	score DOUBLE NOT NULL,
	first_is_white BOOLEAN NOT NULL,
	day INTEGER NOT NULL,
	pool TEXT NOT NULL,
	state TEXT NOT NULL,
	reporter_id BIGINT,
	reported_at DATETIME NOT NULL,
	source TEXT,
	url TEXT, second_score DOUBLE, board_id INTEGER,
	FOREIGN KEY(first_id) REFERENCES players (id),
	FOREIGN KEY(second_id) REFERENCES players (id),
	FOREIGN KEY(server_id) REFERENCES servers (id),
	CONSTRAINT one_result_per_source UNIQUE (server_id, source)
);
INSERT INTO "results" VALUES(1,1,1,2,1.0,0,739689,'main','counted',100000000000000000,'2026-12-25 11:50:44.962398','event 5',NULL,1.0,1);
CREATE TABLE reviews (
	id TEXT NOT NULL,
	search_key TEXT,
	game JSON NOT NULL,
	analysis JSON NOT NULL,
	white_account TEXT,
	black_account TEXT,
	created_at DATETIME NOT NULL,
	used_at DATETIME NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "reviews" VALUES('91959b3018e777df25bb',NULL,'{"moves": "e2e4 e7e5 f1c4 b8c6 d1h5 g8f6 h5f7", "white": {"name": "Ann", "rating": 1642, "account": "lichess:ann"}, "black": {"name": "Ben", "rating": 1580, "account": "lichess:ben"}, "result": "1-0", "fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "chess960": false, "clocks": [], "tags": {"Site": "https://lichess.org/abcd1234", "Date": "2026.03.14", "TimeControl": "600+5"}, "url": "https://lichess.org/abcd1234", "truncated": false}','{"positions": [["+15", null, null], ["+18", null, null], ["+21", null, null], ["0", null, null], ["+12", null, null], ["-38", "-38 g7g6 h5f3 g8f6", null], ["#+1", null, null]], "scored_by": "Lichess", "effort": null, "provisional": false}','lichess:ann','lichess:ben','2026-12-25 11:50:45.084203','2026-12-25 11:50:45.084216');
CREATE TABLE rounds (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	server_id BIGINT NOT NULL,
	tournament_id INTEGER NOT NULL,
	number INTEGER NOT NULL,
	is_published BOOLEAN NOT NULL,
	day INTEGER NOT NULL,
	last_result_id INTEGER NOT NULL,
	published_at DATETIME,
	is_overdue BOOLEAN DEFAULT 0 NOT NULL,
	FOREIGN KEY(server_id) REFERENCES servers (id),
	FOREIGN KEY(tournament_id) REFERENCES tournaments (id)
);
INSERT INTO "rounds" VALUES(1,1,1,1,1,739979,1,'2026-12-29 18:20:22.594341',0);
CREATE TABLE seasons (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	server_id BIGINT NOT NULL,
	name TEXT NOT NULL,
	closed_at DATETIME NOT NULL,
	last_result_id INTEGER NOT NULL,
	tables JSON NOT NULL, last_day INTEGER, is_closed BOOLEAN DEFAULT 1 NOT NULL, minimum_games INTEGER DEFAULT '0' NOT NULL,
	FOREIGN KEY(server_id) REFERENCES servers (id)
);
INSERT INTO "seasons" VALUES(1,1,'Spring','2026-12-25 11:50:45.063667',2147483647,'{}',739689,1,1);
CREATE TABLE servers (
	id BIGINT NOT NULL,
	settings JSON NOT NULL,
	left_at DATETIME,
	PRIMARY KEY (id)
);
INSERT INTO "servers" VALUES(1,'{"start_rating": 1500.0, "fixed_k": null, "confirmation": "opponent", "expiry_days": 14, "inactive_days": 180, "timezone": "Europe/Berlin", "pools": ["main"], "organiser_role": null, "role_bands": {"7": 1600}, "pins": {}, "scheme": null, "review_everywhere": true, "review_channels": {}}',NULL);
CREATE TABLE standings (
	player_id INTEGER NOT NULL,
	pool TEXT NOT NULL,
	rating DOUBLE NOT NULL,
	games INTEGER NOT NULL,
	wins INTEGER NOT NULL,
	draws INTEGER NOT NULL,
	last_day INTEGER NOT NULL,
	steps BLOB NOT NULL,
	PRIMARY KEY (player_id, pool),
	FOREIGN KEY(player_id) REFERENCES players (id)
);
INSERT INTO "standings" VALUES(1,'main',1520.0,1,1,0,739689,X'69490B000100000000000000000000000000F03F0000000000C09740');
INSERT INTO "standings" VALUES(2,'main',1480.0,1,0,0,739689,X'69490B00010000000000000000000000000000000000000000209740');
CREATE TABLE tournaments (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	server_id BIGINT NOT NULL,
	name TEXT NOT NULL,
	state TEXT NOT NULL,
	system TEXT NOT NULL,
	rounds INTEGER NOT NULL,
	pool TEXT NOT NULL,
	day INTEGER NOT NULL,
	bye_points DOUBLE NOT NULL,
	half_byes INTEGER NOT NULL,
	tiebreaks JSON NOT NULL,
	top_has_white BOOLEAN NOT NULL,
	round_days INTEGER NOT NULL,
	check_in INTEGER NOT NULL,
	apart JSON NOT NULL,
	clock TEXT,
	url TEXT,
	channel_id BIGINT,
	revision INTEGER DEFAULT '0' NOT NULL,
	shown_revision INTEGER DEFAULT '0' NOT NULL,
	FOREIGN KEY(server_id) REFERENCES servers (id)
);
INSERT INTO "tournaments" VALUES(1,1,'Autumn Swiss','open','Swiss',5,'main',739979,1.0,0,'["BH/C1", "BH", "SB", "DE", "WIN"]',1,7,0,'[]','10+5',NULL,NULL,4,0);
CREATE TABLE work (
	id TEXT NOT NULL,
	request JSON NOT NULL,
	report JSON NOT NULL,
	PRIMARY KEY (id)
);
CREATE INDEX ix_accounts_name ON accounts (name);
CREATE INDEX ix_drafts_user_id ON drafts (user_id);
CREATE INDEX ix_readers_review_id ON readers (review_id);
CREATE INDEX ix_reviews_black_account ON reviews (black_account);
CREATE INDEX ix_reviews_search_key ON reviews (search_key);
CREATE INDEX ix_reviews_used_at ON reviews (used_at);
CREATE INDEX ix_reviews_white_account ON reviews (white_account);
CREATE INDEX changes_by_server ON changes (server_id, id);
CREATE INDEX ix_players_user_id ON players (user_id);
CREATE INDEX edits_by_row ON edits (subject, row_id);
CREATE INDEX ix_results_first_id ON results (first_id);
CREATE INDEX ix_results_second_id ON results (second_id);
CREATE INDEX results_by_state ON results (state, server_id);
CREATE INDEX results_in_replay_order ON results (server_id, pool, day, id);
CREATE INDEX tournaments_by_server ON tournaments (server_id);
CREATE INDEX ix_entrants_player_id ON entrants (player_id);
CREATE INDEX ix_entrants_tournament_id ON entrants (tournament_id);
CREATE INDEX ix_rounds_tournament_id ON rounds (tournament_id);
CREATE INDEX ix_boards_black_id ON boards (black_id);
CREATE INDEX ix_boards_round_id ON boards (round_id);
CREATE INDEX ix_boards_tournament_id ON boards (tournament_id);
CREATE INDEX ix_boards_watched_until ON boards (watched_until);
CREATE INDEX ix_boards_white_id ON boards (white_id);
CREATE INDEX ix_results_board_id ON results (board_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('players',3);
INSERT INTO "sqlite_sequence" VALUES('results',1);
INSERT INTO "sqlite_sequence" VALUES('changes',7);
INSERT INTO "sqlite_sequence" VALUES('seasons',1);
INSERT INTO "sqlite_sequence" VALUES('tournaments',1);
INSERT INTO "sqlite_sequence" VALUES('entrants',3);
INSERT INTO "sqlite_sequence" VALUES('rounds',1);
INSERT INTO "sqlite_sequence" VALUES('boards',2);
COMMIT;

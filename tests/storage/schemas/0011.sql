PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE accounts (
	user_id BIGINT NOT NULL,
	site TEXT NOT NULL,
	name TEXT NOT NULL, code TEXT, is_proven BOOLEAN DEFAULT 0 NOT NULL,
	PRIMARY KEY (user_id, site)
);
INSERT INTO accounts VALUES(100000000000000000,'lichess','ann',NULL,0);
INSERT INTO accounts VALUES(100000000000000001,'lichess','benny',NULL,1);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO alembic_version VALUES('0011');
CREATE TABLE assignments (
	server_id BIGINT NOT NULL,
	coach_id BIGINT NOT NULL,
	card_id INTEGER NOT NULL,
	user_id BIGINT NOT NULL,
	title TEXT NOT NULL,
	at DATETIME NOT NULL,
	outcome TEXT,
	PRIMARY KEY (server_id, coach_id, card_id),
	FOREIGN KEY(card_id) REFERENCES cards (id),
	FOREIGN KEY(server_id) REFERENCES servers (id)
);
INSERT INTO assignments VALUES(1,100000000000000000,2,100000000000000001,'Better than 30.a3??','2026-12-29 22:09:21.695630',NULL);
CREATE TABLE backlog (
	user_id BIGINT NOT NULL,
	url TEXT NOT NULL,
	account TEXT NOT NULL,
	speed TEXT NOT NULL,
	ended_at DATETIME NOT NULL,
	failures INTEGER NOT NULL,
	due_at DATETIME NOT NULL,
	content BLOB NOT NULL,
	PRIMARY KEY (user_id, url)
);
INSERT INTO backlog VALUES(100000000000000001,'https://lichess.org/f0000002','lichess:benny','rapid','2026-12-29 22:08:22.607000',0,'2026-12-29 22:09:21.623069',X'780165914d4fc3300c86ff4a14ae20a5ddfac16eecce24b8220e5eeb7681d49bd27463aafadfb1d3691ba297d4afdf3cfec8a86dad574a37267ea97e54fa08de020591fb005483af45ae3c42c0fa451249f15c66659a98243705e71cf4e1757fc4bfc9744e32240cbde03a0608ea6489d08b72dad9593a3838a317d77811e56fe8a36dd4041d8affdd1ec109626edbc770e2d843b0d4b225c997a9085b07d577c4fd83ac91e87c836c63f81792956612a572fb0bc5920d966baf546e8c3440bc900ee39e32b1763c7f9c12970a33b5ae966a53e5ea6d97a94dc3e74f533c48512070e7de8af563d428f370d72523ae519adc47e63e4864b8abf16931df8b8b650ae3b7d8c7a76b8b369772f13583dd1357d12df7d12ca41f497d0d757b99e0b6e1b51ba8e6ad4fd3275b0ee81bb9e8e1c01b9f7e0136eba160');
CREATE TABLE boards (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	server_id BIGINT NOT NULL,
	tournament_id INTEGER NOT NULL,
	round_id INTEGER NOT NULL,
	number INTEGER NOT NULL,
	is_listed BOOLEAN NOT NULL,
	white_id INTEGER NOT NULL,
	black_id INTEGER,
	marks TEXT, game INTEGER DEFAULT '1' NOT NULL, is_plate BOOLEAN DEFAULT 0 NOT NULL, stage TEXT, pool TEXT, clock TEXT,
	FOREIGN KEY(black_id) REFERENCES entrants (id),
	FOREIGN KEY(round_id) REFERENCES rounds (id),
	FOREIGN KEY(server_id) REFERENCES servers (id),
	FOREIGN KEY(tournament_id) REFERENCES tournaments (id),
	FOREIGN KEY(white_id) REFERENCES entrants (id)
);
INSERT INTO boards VALUES(1,1,1,1,1,1,1,2,NULL,1,0,NULL,NULL,NULL);
INSERT INTO boards VALUES(2,1,1,1,0,1,3,NULL,'H',1,0,NULL,NULL,NULL);
CREATE TABLE cards (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	user_id BIGINT NOT NULL,
	position TEXT NOT NULL,
	played_id INTEGER,
	account TEXT,
	kind TEXT,
	is_missed BOOLEAN NOT NULL,
	dated DATETIME NOT NULL,
	tried_at DATETIME,
	due_at DATETIME,
	stability DOUBLE NOT NULL,
	is_solved BOOLEAN NOT NULL,
	memory JSON,
	attempt JSON,
	exercise JSON NOT NULL, awaits_reasons BOOLEAN DEFAULT 0 NOT NULL, origin TEXT DEFAULT 'game' NOT NULL,
	CONSTRAINT one_card_per_position UNIQUE (user_id, position)
);
INSERT INTO cards VALUES(1,100000000000000001,'af5cbe45e7c326c0d868',2,'lichess:benny','mate',0,'2026-12-29 22:08:20.020000','2026-12-29 22:09:21.717422','2026-12-29 22:19:21.717277',0.211999999999999994,0,'{"card_id": 1, "state": 1, "step": 0, "stability": 0.212, "difficulty": 6.4133, "due": "2026-12-29T22:19:21.717277+00:00", "last_review": "2026-12-29T22:09:21.717277+00:00"}','{"serial": 2, "played": [], "rest": [], "hints": 0, "most_hints": 0, "misses": 0, "is_over": false}','{"moment": {"fen": "r1bqkbnr/pppp1ppp/2n5/4p3/2B1P3/8/PPPP1PPP/RNBQK1NR w KQkq - 2 3", "chess960": false, "last": "d1h5", "played": "g8f6", "written": "3\u2026Nf6??", "mark": "blunder", "why": "3\u2026Nf6?? ignores the threat of Qxf7#. Better was 3\u2026g6, which prevents that.", "line": ["g7g6", "h5f3", "g8f6"], "reply": ["h5f7"], "threat": "h5f7", "kind": "mate", "is_missed": false, "ply": 6, "names": ["Rival (1642)", "Benny (1580)"], "url": "https://lichess.org/f0000001"}, "lines": ["#+1 h5f7"], "is_punishment": true, "is_clear": true}',1,'game');
INSERT INTO cards VALUES(2,100000000000000001,'d7285447e9808c3218ad',NULL,NULL,'fork',1,'2026-12-29 22:09:21.695612',NULL,NULL,0.0,0,NULL,NULL,'{"moment": {"fen": "r3k3/pp6/8/3N4/8/8/PP6/4K3 w - - 0 30", "chess960": false, "last": null, "played": "a2a3", "written": "30.a3??", "mark": "blunder", "why": "30.a3?? is bad.", "line": [], "reply": [], "threat": null, "kind": "fork", "is_missed": true, "ply": 1, "names": ["White", "Black"], "url": null}, "lines": ["+400 d5c7 e8d7 c7a8"], "is_punishment": false, "is_clear": true}',1,'game');
CREATE TABLE challenges (
	id TEXT NOT NULL,
	server_id BIGINT NOT NULL,
	board_id INTEGER NOT NULL,
	white TEXT NOT NULL,
	black TEXT NOT NULL,
	white_id INTEGER NOT NULL,
	clock TEXT NOT NULL,
	watched_until DATETIME,
	PRIMARY KEY (id),
	FOREIGN KEY(server_id) REFERENCES servers (id),
	FOREIGN KEY(board_id) REFERENCES boards (id)
);
INSERT INTO challenges VALUES('chal0000',1,1,'ann','ben',1,'10+5',NULL);
CREATE TABLE changes (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	server_id BIGINT NOT NULL,
	action TEXT NOT NULL,
	actor_id BIGINT,
	at DATETIME NOT NULL,
	undone_by INTEGER,
	FOREIGN KEY(server_id) REFERENCES servers (id)
);
INSERT INTO changes VALUES(1,1,'report',100000000000000000,'2026-12-25 11:50:44.972211',NULL);
INSERT INTO changes VALUES(2,1,'confirm',100000000000000001,'2026-12-25 11:50:45.010435',NULL);
INSERT INTO changes VALUES(3,1,'spelling',100000000000000001,'2026-12-26 08:00:00.000000',NULL);
INSERT INTO changes VALUES(4,1,'tournament',100000000000000009,'2026-12-29 18:20:22.292746',NULL);
INSERT INTO changes VALUES(5,1,'tournament',100000000000000009,'2026-12-29 18:20:22.380303',NULL);
INSERT INTO changes VALUES(6,1,'tournament',100000000000000009,'2026-12-29 18:20:22.591159',NULL);
INSERT INTO changes VALUES(7,1,'tournament',100000000000000009,'2026-12-29 18:20:22.648817',NULL);
INSERT INTO changes VALUES(8,1,'settings',NULL,'2026-12-29 22:09:21.652683',NULL);
CREATE TABLE claims (
	server_id BIGINT NOT NULL,
	user_id BIGINT NOT NULL,
	player_id INTEGER,
	name TEXT NOT NULL,
	PRIMARY KEY (server_id, user_id),
	FOREIGN KEY(server_id) REFERENCES servers (id)
);
INSERT INTO claims VALUES(1,100000000000000000,3,'Ann');
CREATE TABLE coaches (
	server_id BIGINT NOT NULL,
	user_id BIGINT NOT NULL,
	coach_id BIGINT NOT NULL,
	name TEXT NOT NULL,
	coach_name TEXT NOT NULL,
	PRIMARY KEY (server_id, user_id, coach_id),
	FOREIGN KEY(server_id) REFERENCES servers (id)
);
INSERT INTO coaches VALUES(1,100000000000000001,100000000000000000,'Ben','Ann');
CREATE TABLE drafts (
	id TEXT NOT NULL,
	user_id BIGINT NOT NULL,
	content BLOB NOT NULL,
	created_at DATETIME NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO drafts VALUES('f76b79ea00a58424',100000000000000000,X'7801ab56cacd2f4b2d56b252888ead050020120479','2026-12-25 11:50:45.115460');
INSERT INTO drafts VALUES('e18a7499e9eaeba3',100000000000000009,X'78013d8d5d0ac3201084af22fbec83ba9b187b82de2184b046a585d480924228bd7b2dfd79fc663e661e50b63d07b12538092d05d458eeb17c21ef37ff07cff55a5b018e3059e3d83b4da47a133144221b155b8fde765d327631c87d440cc3a0530a765144d83b562a12b41bbf7109efb5716caf468abcafab147a9262c41fc1b9a96a6a19043e9afc91e05a677fcc17cea16589d71a9f2fa88a37f3','2026-12-29 18:20:22.564030');
INSERT INTO drafts VALUES('c308903784dd883a',100000000000000000,X'78014d50c16ac3300cfd15e3ebbac69bb324dba5d0eb60f4b6c318434d94c5c47183e5504ac9bf4f4aba310c467a7a7aefd9570d44ee3b0c18927e51573d9cfeca1603433adade66e358645566df72beabec7028b2fcd5aab3bae76394357aa374dd21d1736178a9054fc8900712d93079cfdde8e1828d68c2235859394797d26a63cd16ec6e27e800b117d6d14fa1c1b810bb8b20379272a48ed06c65e25d401e7d7c721d71f4c25b9ad445847feebd0b8b777b6275263bfa1a1cd11228c549e2aedb0f5c0518904449bf772ea1f0f71eea5e8bcd143d8fe45133771260a5dee5c6a8e6a92e15564da9ea12aa85cf4ee3141c75b7affdfd1dc66b8f10594c02ccf30f429173d2','2026-12-29 22:09:21.686080');
CREATE TABLE edits (
	change_id INTEGER NOT NULL,
	subject TEXT NOT NULL,
	row_id INTEGER NOT NULL,
	"before" JSON NOT NULL,
	"after" JSON NOT NULL,
	PRIMARY KEY (change_id, subject, row_id),
	FOREIGN KEY(change_id) REFERENCES changes (id)
);
INSERT INTO edits VALUES(1,'results',1,'{"state": "withdrawn", "source": null}','{"state": "pending", "source": "event 5"}');
INSERT INTO edits VALUES(2,'results',1,'{"state": "pending"}','{"state": "counted"}');
INSERT INTO edits VALUES(3,'players',1,'{"spellings": [], "prior_games": null}','{"spellings": ["Lee, Ann"], "prior_games": 12}');
INSERT INTO edits VALUES(4,'tournaments',1,'{"state": "undone"}','{"state": "open"}');
INSERT INTO edits VALUES(4,'entrants',1,'{"state": "removed"}','{"state": "playing"}');
INSERT INTO edits VALUES(4,'entrants',2,'{"state": "removed"}','{"state": "playing"}');
INSERT INTO edits VALUES(4,'entrants',3,'{"state": "removed"}','{"state": "playing"}');
INSERT INTO edits VALUES(5,'entrants',3,'{"byes": {}}','{"byes": {"1": "H"}}');
INSERT INTO edits VALUES(6,'entrants',1,'{"seed": null, "rating": null}','{"seed": 1, "rating": 1520}');
INSERT INTO edits VALUES(6,'entrants',2,'{"seed": null, "rating": null}','{"seed": 3, "rating": 1480}');
INSERT INTO edits VALUES(6,'entrants',3,'{"seed": null, "rating": null}','{"seed": 2, "rating": 1500}');
INSERT INTO edits VALUES(6,'rounds',1,'{"is_published": false}','{"is_published": true}');
INSERT INTO edits VALUES(7,'results',1,'{"board_id": null}','{"board_id": 1}');
INSERT INTO edits VALUES(8,'servers',0,'{"coaching": false, "puzzle_channel": null}','{"coaching": true, "puzzle_channel": 5}');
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
	final JSON, as_reported JSON,
	FOREIGN KEY(server_id) REFERENCES servers (id),
	FOREIGN KEY(tournament_id) REFERENCES tournaments (id)
);
INSERT INTO entrants VALUES(1,1,1,1,NULL,'playing',1520,1,NULL,NULL,NULL,NULL);
INSERT INTO entrants VALUES(2,1,1,2,NULL,'playing',1480,3,NULL,NULL,NULL,NULL);
INSERT INTO entrants VALUES(3,1,1,3,NULL,'playing',1500,2,'{"1": "H"}',NULL,NULL,NULL);
INSERT INTO entrants VALUES(4,1,2,1,NULL,'playing',NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE feeds (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	user_id BIGINT NOT NULL,
	site TEXT NOT NULL,
	name TEXT NOT NULL,
	mark JSON,
	speeds_read JSON,
	due_at DATETIME,
	asked_at DATETIME,
	idle INTEGER NOT NULL,
	problem TEXT,
	CONSTRAINT one_feed_per_site UNIQUE (user_id, site)
);
INSERT INTO feeds VALUES(1,100000000000000001,'lichess','benny','{"began": 1798582101607, "open": []}','["bullet", "blitz", "rapid", "classical", "daily"]','2026-12-29 22:19:21.623401','2026-12-29 22:09:21.623417',0,NULL);
CREATE TABLE followers (
	user_id BIGINT NOT NULL,
	since DATETIME NOT NULL,
	speeds JSON NOT NULL,
	served_at DATETIME NOT NULL,
	dm_at DATETIME,
	told_at DATETIME,
	dm_refused BOOLEAN DEFAULT 0 NOT NULL,
	PRIMARY KEY (user_id)
);
INSERT INTO followers VALUES(100000000000000001,'2026-12-29 22:09:19.034049','["bullet", "blitz", "rapid", "classical", "daily"]','2026-12-29 22:09:20.336623',NULL,NULL,0);
CREATE TABLE jobs (
	id BIGINT NOT NULL,
	user_id BIGINT NOT NULL,
	request JSON NOT NULL,
	destination JSON NOT NULL,
	created_at DATETIME NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO jobs VALUES(5,100000000000000000,'{"game": {"moves": "e2e4 e7e5 f1c4 b8c6 d1h5 g8f6 h5f7", "white": {"name": "Ann", "rating": 1642, "account": "lichess:ann"}, "black": {"name": "Ben", "rating": 1580, "account": "lichess:ben"}, "result": "1-0", "fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "chess960": false, "clocks": [], "tags": {"Site": "https://lichess.org/abcd1234", "Date": "2026.03.14", "TimeControl": "600+5"}, "url": "https://lichess.org/abcd1234", "truncated": false}, "effort": "quick", "scheme": "lichess", "given": {"positions": [["+15", null, null], ["+18", null, null], ["+21", null, null], ["0", null, null], ["+12", null, null], ["-38", "-38 g7g6 h5f3 g8f6", null], ["#+1", null, null]], "scored_by": "Lichess", "effort": null, "provisional": false}, "focus": {"ply": 0, "side": null}, "earlier_id": null}','{"event_id": 5, "user_id": 100000000000000000, "channel_id": 6, "server_id": 1, "token": null, "expires": 0, "message_id": null, "reply_to": null}','2026-12-25 11:50:45.126895');
CREATE TABLE link_claims (
	server_id BIGINT NOT NULL,
	user_id BIGINT NOT NULL,
	account TEXT NOT NULL,
	name TEXT NOT NULL,
	is_rejected BOOLEAN DEFAULT 0 NOT NULL,
	PRIMARY KEY (server_id, user_id, account),
	FOREIGN KEY(server_id) REFERENCES servers (id)
);
INSERT INTO link_claims VALUES(1,100000000000000001,'lichess:ben','Ben',0);
CREATE TABLE mistakes (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	played_id INTEGER NOT NULL,
	kind TEXT,
	is_missed BOOLEAN NOT NULL,
	points DOUBLE NOT NULL,
	awaits_search BOOLEAN NOT NULL,
	moment JSON NOT NULL,
	FOREIGN KEY(played_id) REFERENCES played (id)
);
INSERT INTO mistakes VALUES(1,2,'mate',0,51.037024029560100757,0,'{"fen": "r1bqkbnr/pppp1ppp/2n5/4p3/2B1P3/8/PPPP1PPP/RNBQK1NR w KQkq - 2 3", "chess960": false, "last": "d1h5", "played": "g8f6", "written": "3\u2026Nf6??", "mark": "blunder", "why": "3\u2026Nf6?? ignores the threat of Qxf7#. Better was 3\u2026g6, which prevents that.", "line": ["g7g6", "h5f3", "g8f6"], "reply": ["h5f7"], "threat": "h5f7", "kind": "mate", "is_missed": false, "ply": 6, "names": ["Rival (1642)", "Benny (1580)"], "url": "https://lichess.org/f0000001"}');
CREATE TABLE notes (
	"key" TEXT NOT NULL,
	value TEXT NOT NULL,
	PRIMARY KEY ("key")
);
INSERT INTO notes VALUES('server 1 ledger','[1, 2, 1, 0, 56, 7480000]');
CREATE TABLE participants (
	server_id BIGINT NOT NULL,
	user_id BIGINT NOT NULL,
	name TEXT NOT NULL,
	PRIMARY KEY (server_id, user_id),
	FOREIGN KEY(server_id) REFERENCES servers (id)
);
INSERT INTO participants VALUES(1,100000000000000001,'Ben');
CREATE TABLE played (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	user_id BIGINT NOT NULL,
	review_id TEXT NOT NULL,
	fingerprint TEXT NOT NULL,
	depth INTEGER NOT NULL,
	account TEXT,
	is_claimed BOOLEAN NOT NULL,
	is_followed BOOLEAN NOT NULL,
	added_at DATETIME NOT NULL,
	ended_at DATETIME NOT NULL,
	url TEXT,
	figures JSON NOT NULL,
	best_move JSON
, is_against_a_bot BOOLEAN DEFAULT 0 NOT NULL, awaits_reasons BOOLEAN DEFAULT 0 NOT NULL, opening JSON, awaits_moves BOOLEAN DEFAULT 0 NOT NULL, awaits_repertoire BOOLEAN DEFAULT 0 NOT NULL);
INSERT INTO played VALUES(1,100000000000000000,'91959b3018e777df25bb','91ff26c1282180ea132585790b877492',1,'lichess:ann',1,0,'2026-12-29 22:09:19.345262','2026-03-14 12:00:00.000000','https://lichess.org/abcd1234','{"is_white": true, "opponent": "Ben", "rating": 1642, "opponent_rating": 1580, "score": 1.0, "speed": "rapid", "opening": "Bishop''s Opening", "accuracy": 89.1852310676489, "moves": 4, "mistakes": 0, "phases": {}, "clocks": {}, "lowest": 46.50771960458312, "final": 97.54474363414323}','{"merit": 51.03702402956011, "moment": {"fen": "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3", "chess960": false, "last": "g8f6", "played": "h5f7", "written": "4.Qxf7#", "mark": null, "why": "4.Qxf7# is checkmate.", "line": [], "reply": [], "threat": null, "kind": "mate", "is_missed": false, "ply": 7, "names": ["Ann (1642)", "Ben (1580)"], "url": "https://lichess.org/abcd1234"}}',0,1,NULL,1,0);
INSERT INTO played VALUES(2,100000000000000001,'648c3a9ad1178900fbf6','91ff26c1282180ea132585790b877492',1,'lichess:benny',0,1,'2026-12-29 22:09:20.340620','2026-12-29 22:08:20.020000','https://lichess.org/f0000001','{"is_white": false, "opponent": "Rival", "rating": 1580, "opponent_rating": 1642, "score": 0.0, "speed": "rapid", "opening": "Bishop''s Opening", "accuracy": 19.503720616577354, "moves": 3, "mistakes": 1, "phases": {}, "clocks": {}, "lowest": 2.4552563658567763, "final": 2.4552563658567763}',NULL,0,1,NULL,1,0);
CREATE TABLE players (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	server_id BIGINT NOT NULL,
	user_id BIGINT,
	name TEXT NOT NULL,
	start_rating DOUBLE,
	merged_into INTEGER, on_roster BOOLEAN DEFAULT 0 NOT NULL, erased BOOLEAN DEFAULT 0 NOT NULL, prior_games INTEGER, pool_starts JSON, spellings JSON, tags JSON, handles JSON, is_visitor BOOLEAN DEFAULT 0 NOT NULL, particulars JSON, is_off_page BOOLEAN DEFAULT 0 NOT NULL,
	FOREIGN KEY(server_id) REFERENCES servers (id),
	CONSTRAINT one_player_per_member UNIQUE (server_id, user_id)
);
INSERT INTO players VALUES(1,1,100000000000000000,'Ann',NULL,NULL,1,0,12,'{"blitz": [1700.0, 30, [739000, 1]]}','["Lee, Ann"]','["juniors"]','["lichess:ann"]',0,'{"fide_id": "400001", "born": "1980"}',1);
INSERT INTO players VALUES(2,1,100000000000000001,'Ben',NULL,NULL,0,0,NULL,NULL,NULL,NULL,NULL,0,NULL,0);
INSERT INTO players VALUES(3,1,NULL,'Dev',NULL,NULL,0,0,NULL,NULL,NULL,NULL,NULL,0,NULL,0);
INSERT INTO players VALUES(4,1,NULL,'Otto Vane',1950.0,NULL,0,0,NULL,NULL,NULL,NULL,NULL,1,NULL,0);
CREATE TABLE puzzles (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	server_id BIGINT NOT NULL,
	user_id BIGINT,
	position TEXT NOT NULL,
	day INTEGER,
	account TEXT,
	channel_id BIGINT NOT NULL,
	message_id BIGINT,
	created_at DATETIME NOT NULL,
	exercise JSON NOT NULL, review_id TEXT, awaits_reasons BOOLEAN DEFAULT 0 NOT NULL,
	FOREIGN KEY(server_id) REFERENCES servers (id)
);
INSERT INTO puzzles VALUES(1,1,100000000000000001,'af5cbe45e7c326c0d868',739979,NULL,5,NULL,'2026-12-29 22:09:21.736569','{"moment": {"fen": "r1bqkbnr/pppp1ppp/2n5/4p3/2B1P3/8/PPPP1PPP/RNBQK1NR w KQkq - 2 3", "chess960": false, "last": "d1h5", "played": "g8f6", "written": "3\u2026Nf6??", "mark": "blunder", "why": "3\u2026Nf6?? ignores the threat of Qxf7#. Better was 3\u2026g6, which prevents that.", "line": ["g7g6", "h5f3", "g8f6"], "reply": ["h5f7"], "threat": "h5f7", "kind": "mate", "is_missed": false, "ply": 6, "names": ["White", "Black"], "url": null}, "lines": ["#+1 h5f7"], "is_punishment": true, "is_clear": true}',NULL,1);
CREATE TABLE readers (
	user_id BIGINT NOT NULL,
	review_id TEXT NOT NULL,
	played_white BOOLEAN,
	PRIMARY KEY (user_id, review_id)
);
INSERT INTO readers VALUES(100000000000000000,'91959b3018e777df25bb',1);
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
	url TEXT, second_score DOUBLE, board_id INTEGER, needs_organiser BOOLEAN DEFAULT 0 NOT NULL, is_questioned BOOLEAN DEFAULT 0 NOT NULL,
	FOREIGN KEY(first_id) REFERENCES players (id),
	FOREIGN KEY(second_id) REFERENCES players (id),
	FOREIGN KEY(server_id) REFERENCES servers (id),
	CONSTRAINT one_result_per_source UNIQUE (server_id, source)
);
INSERT INTO results VALUES(1,1,1,2,1.0,0,739689,'main','counted',100000000000000000,'2026-12-25 11:50:44.962398','event 5',NULL,1.0,1,0,0);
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
INSERT INTO reviews VALUES('91959b3018e777df25bb',NULL,'{"moves": "e2e4 e7e5 f1c4 b8c6 d1h5 g8f6 h5f7", "white": {"name": "Ann", "rating": 1642, "account": "lichess:ann"}, "black": {"name": "Ben", "rating": 1580, "account": "lichess:ben"}, "result": "1-0", "fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "chess960": false, "clocks": [], "tags": {"Site": "https://lichess.org/abcd1234", "Date": "2026.03.14", "TimeControl": "600+5"}, "url": "https://lichess.org/abcd1234", "truncated": false}','{"positions": [["+15", null, null], ["+18", null, null], ["+21", null, null], ["0", null, null], ["+12", null, null], ["-38", "-38 g7g6 h5f3 g8f6", null], ["#+1", null, null]], "scored_by": "Lichess", "effort": null, "provisional": false}','lichess:ann','lichess:ben','2026-12-25 11:50:45.084203','2026-12-29 22:09:19.094160');
CREATE TABLE rounds (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	server_id BIGINT NOT NULL,
	tournament_id INTEGER NOT NULL,
	number INTEGER NOT NULL,
	is_published BOOLEAN NOT NULL,
	day INTEGER NOT NULL,
	last_result_id INTEGER NOT NULL,
	published_at DATETIME,
	is_overdue BOOLEAN DEFAULT 0 NOT NULL, is_dated BOOLEAN DEFAULT 0 NOT NULL,
	FOREIGN KEY(server_id) REFERENCES servers (id),
	FOREIGN KEY(tournament_id) REFERENCES tournaments (id)
);
INSERT INTO rounds VALUES(1,1,1,1,1,739979,1,'2026-12-29 18:20:22.594341',0,0);
CREATE TABLE season_starts (
	season_id INTEGER NOT NULL,
	player_id INTEGER NOT NULL,
	pool TEXT NOT NULL,
	start JSON NOT NULL,
	PRIMARY KEY (season_id, player_id, pool),
	FOREIGN KEY(season_id) REFERENCES seasons (id),
	FOREIGN KEY(player_id) REFERENCES players (id)
);
INSERT INTO season_starts VALUES(1,1,'main','[1500.0, 0, []]');
CREATE TABLE seasons (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	server_id BIGINT NOT NULL,
	name TEXT NOT NULL,
	closed_at DATETIME NOT NULL,
	last_result_id INTEGER NOT NULL,
	tables JSON NOT NULL, last_day INTEGER, is_closed BOOLEAN DEFAULT 1 NOT NULL, minimum_games INTEGER DEFAULT '0' NOT NULL, k FLOAT,
	FOREIGN KEY(server_id) REFERENCES servers (id)
);
INSERT INTO seasons VALUES(1,1,'Spring','2026-12-25 11:50:45.063667',2147483647,'{}',739689,1,1,NULL);
CREATE TABLE servers (
	id BIGINT NOT NULL,
	settings JSON NOT NULL,
	left_at DATETIME,
	PRIMARY KEY (id)
);
INSERT INTO servers VALUES(1,'{"start_rating": 1500.0, "fixed_k": null, "confirmation": "opponent", "expiry_days": 14, "inactive_days": 180, "timezone": "Europe/Berlin", "pools": ["main"], "organiser_role": null, "role_bands": {"7": 1600}, "pins": {}, "scheme": null, "review_everywhere": true, "review_channels": {}, "date_order": null, "season_minimum": 0, "trusts_proven": false, "sharing": false, "coaching": true, "puzzle_channel": 5, "digest_channel": null, "digest_day": 0, "posting_hour": 18, "puzzles_since": 0, "digests_since": 0}',NULL);
CREATE TABLE showings (
	review_id TEXT NOT NULL,
	place_id BIGINT NOT NULL,
	PRIMARY KEY (review_id, place_id)
);
INSERT INTO showings VALUES('91959b3018e777df25bb',1);
CREATE TABLE solvers (
	puzzle_id INTEGER NOT NULL,
	user_id BIGINT NOT NULL,
	outcome TEXT,
	at DATETIME NOT NULL,
	attempt JSON NOT NULL,
	PRIMARY KEY (puzzle_id, user_id),
	FOREIGN KEY(puzzle_id) REFERENCES puzzles (id)
);
INSERT INTO solvers VALUES(1,100000000000000001,'clean','2026-12-29 22:09:21.763632','{"serial": 1, "played": ["h5f7"], "rest": [], "hints": 0, "most_hints": 0, "misses": 0, "is_over": true}');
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
INSERT INTO standings VALUES(1,'main',1520.0,1,1,0,739689,X'69490b000100000000000000000000000000f03f0000000000c09740');
INSERT INTO standings VALUES(2,'main',1480.0,1,0,0,739689,X'69490b00010000000000000000000000000000000000000000209740');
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
	shown_revision INTEGER DEFAULT '0' NOT NULL, games INTEGER DEFAULT '1' NOT NULL, win_points INTEGER DEFAULT '1' NOT NULL, is_accelerated BOOLEAN DEFAULT 0 NOT NULL, last_accelerated INTEGER, has_threads BOOLEAN DEFAULT 0 NOT NULL, format_rules JSON, prizes JSON, series TEXT, group_id INTEGER, section TEXT, lowest_rating INTEGER, report JSON,
	FOREIGN KEY(server_id) REFERENCES servers (id)
);
INSERT INTO tournaments VALUES(1,1,'Autumn Swiss','open','Swiss',5,'main',739979,1.0,0,'["BH/C1", "BH", "SB", "DE", "WIN"]',1,7,0,'[]','10+5',NULL,NULL,5,0,1,1,0,NULL,0,NULL,'{"list": [{"rank": 1, "tag": "", "band": [1, 1599], "reward": "£20"}]}','Grand Prix',NULL,NULL,NULL,NULL);
INSERT INTO tournaments VALUES(2,1,'Club ladder','open','ladder',1000000,'main',739985,1.0,0,'[]',1,14,0,'[]',NULL,NULL,NULL,0,0,1,1,0,NULL,0,'{"has_challenges": true, "reach": 3}',NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE unread (
	user_id BIGINT NOT NULL,
	review_id TEXT NOT NULL,
	stamp TEXT NOT NULL,
	PRIMARY KEY (user_id, review_id)
);
CREATE TABLE work (
	id TEXT NOT NULL,
	request JSON NOT NULL,
	report JSON NOT NULL,
	PRIMARY KEY (id)
);
CREATE TABLE kept_lines (
	user_id BIGINT NOT NULL, 
	review_id TEXT NOT NULL, 
	line TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (user_id, review_id, line)
);
INSERT INTO kept_lines VALUES(100000000000000000,'91959b3018e777df25bb','5.2U','2027-01-04 12:00:00.000000');
CREATE TABLE habits (
	user_id BIGINT NOT NULL, 
	habit JSON NOT NULL, 
	PRIMARY KEY (user_id)
);
INSERT INTO habits VALUES(100000000000000001,'{"zone": "UTC", "new_a_day": 10, "streak": 2, "longest": 2, "streak_day": 739985, "day": 739985, "new": {}, "answered": [], "is_finished": false}');
CREATE TABLE history_feeds (
	user_id BIGINT NOT NULL, 
	site TEXT NOT NULL, 
	name TEXT NOT NULL, 
	wanted_at DATETIME NOT NULL, 
	due_at DATETIME, 
	mark JSON, 
	problem TEXT, 
	PRIMARY KEY (user_id, site, name)
);
INSERT INTO history_feeds VALUES(100000000000000001,'lichess','benny','2027-01-04 12:00:00.000000',NULL,'{"since": 1773480000000, "walk": null}',NULL);
CREATE TABLE history (
	user_id BIGINT NOT NULL, 
	digest TEXT NOT NULL, 
	account TEXT NOT NULL, 
	url TEXT, 
	fingerprint TEXT NOT NULL, 
	ended_at DATETIME NOT NULL, 
	opponent TEXT NOT NULL, 
	rating INTEGER, 
	score DOUBLE, 
	opening JSON NOT NULL, 
	PRIMARY KEY (user_id, digest)
);
INSERT INTO history VALUES(100000000000000001,'0123456789abcdef','lichess:benny','https://lichess.org/h0000001','b59c4e726f9bded9643f3f0a66cd989a','2027-01-04 12:00:00.000000','Rival',1580,1.0,'{"is_white": true, "moves": "d2d4 d7d5 c2c4 e7e6 b1c3 g8f6", "positions": "05bd4852088c 0781db79a8a7 56ba6a6f7efc b929327763ea 93e73acc9a7f 3eab956961e3 73ac263c3784", "site_speed": null, "errors": null}');
CREATE TABLE on_purpose (
	user_id BIGINT NOT NULL, 
	position TEXT NOT NULL, 
	move TEXT NOT NULL, 
	PRIMARY KEY (user_id, position, move)
);
INSERT INTO on_purpose VALUES(100000000000000001,'05bd4852088c','g2g4');
CREATE TABLE repertoire_parts (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	user_id BIGINT NOT NULL, 
	is_white BOOLEAN NOT NULL, 
	title TEXT NOT NULL, 
	source TEXT, 
	plies INTEGER NOT NULL, 
	content BLOB NOT NULL, 
	chosen TEXT NOT NULL, 
	server_id BIGINT, 
	coach_id BIGINT
);
INSERT INTO repertoire_parts VALUES(1,100000000000000001,1,'Typed moves',NULL,5,X'78014d904d6fc3200c86ff0ae2bc2a84948feed81d2b556bb55b144d269836ea92b449b41daafef7611a453502d92f2f0fe03bafcf709d7018f93b2befbc831663c63f9e2acbf91be3013bd286cedd2eae1bb2eb1c999dc7e71cd971bf3decb6fb23fb63bbc3e5c6564c3c11e304c34410a19c5f5b2585b535b1dbfe17d3dde52a8fa5977e4db23036f7ce6cc082a13aceb2aae222c864bc225169071a743018126b3111a9967522b98ddc14d2185d20d0a1af33b213b4ae99163b314f3668daf6025021582b74b22fa6e285894a04cc852a64fd628acfe375dfb6d8a59f126d6c7c6a27e5cdf80dbe8fbdf6b10f017e467c548f7f400265d4','05bd4852088cd2d4 56ba6a6f7efcc2c4 d0ae5ea8806ac2c4',1,100000000000000000);
CREATE TABLE shared_openings (
	server_id BIGINT NOT NULL, 
	user_id BIGINT NOT NULL, 
	PRIMARY KEY (server_id, user_id), 
	FOREIGN KEY(server_id) REFERENCES servers (id)
);
INSERT INTO shared_openings VALUES(1,100000000000000001);
CREATE TABLE ladder_steps (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	server_id BIGINT NOT NULL, 
	tournament_id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	is_listed BOOLEAN NOT NULL, 
	entrant_id INTEGER, 
	board_id INTEGER, 
	figure INTEGER, 
	at DATETIME NOT NULL, 
	day INTEGER NOT NULL, 
	last_result_id INTEGER NOT NULL, 
	FOREIGN KEY(server_id) REFERENCES servers (id), 
	FOREIGN KEY(tournament_id) REFERENCES tournaments (id), 
	FOREIGN KEY(entrant_id) REFERENCES entrants (id), 
	FOREIGN KEY(board_id) REFERENCES boards (id)
);
INSERT INTO ladder_steps VALUES(1,1,2,'joins',1,4,NULL,NULL,'2027-01-04 18:00:00.000000',739985,1);
CREATE TABLE appointments (
	board_id INTEGER NOT NULL, 
	server_id BIGINT NOT NULL, 
	offered_by INTEGER, 
	offered_at DATETIME, 
	offers JSON, 
	agreed DATETIME, 
	is_closed BOOLEAN DEFAULT 0 NOT NULL, 
	PRIMARY KEY (board_id), 
	FOREIGN KEY(board_id) REFERENCES boards (id), 
	FOREIGN KEY(server_id) REFERENCES servers (id)
);
INSERT INTO appointments VALUES(1,1,1,'2027-01-04 18:00:00.000000','[1799170200]',NULL,1);
CREATE TABLE time_zones (
	user_id BIGINT NOT NULL, 
	zone TEXT NOT NULL, 
	PRIMARY KEY (user_id)
);
INSERT INTO time_zones VALUES(100000000000000000,'Europe/Berlin');
CREATE TABLE friendlies (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	server_id BIGINT NOT NULL, 
	channel_id BIGINT NOT NULL, 
	state TEXT NOT NULL, 
	challenger_id BIGINT NOT NULL, 
	opponent_id BIGINT, 
	challenger TEXT NOT NULL, 
	opponent TEXT, 
	clock TEXT NOT NULL, 
	pool TEXT NOT NULL, 
	challenger_is_white BOOLEAN NOT NULL, 
	due_at DATETIME NOT NULL, 
	game_id TEXT, 
	white TEXT, 
	black TEXT, 
	last_result_id INTEGER, 
	result_id INTEGER, 
	is_closed BOOLEAN DEFAULT 0 NOT NULL, 
	FOREIGN KEY(server_id) REFERENCES servers (id)
);
INSERT INTO friendlies VALUES(1,1,300000000000000000,'not played',100000000000000000,100000000000000001,'Ann','Ben','10+5','main',1,'2027-01-04 18:00:00.000000','abcd1234','ann','ben',1,NULL,1);
CREATE TABLE teams (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	server_id BIGINT NOT NULL, 
	name TEXT NOT NULL, 
	is_listed BOOLEAN NOT NULL, 
	is_retired BOOLEAN DEFAULT 0 NOT NULL, 
	captain_id INTEGER, 
	boards INTEGER NOT NULL, 
	tolerance INTEGER, 
	order_by TEXT NOT NULL, 
	pool TEXT NOT NULL, 
	channel_id BIGINT, 
	FOREIGN KEY(server_id) REFERENCES servers (id)
);
INSERT INTO teams VALUES(1,1,'Riverside A',1,0,1,1,80,'club','main',5);
INSERT INTO teams VALUES(2,1,'Riverside B',1,0,NULL,1,NULL,'club','main',5);
CREATE TABLE squads (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	server_id BIGINT NOT NULL, 
	team_id INTEGER NOT NULL, 
	player_id INTEGER NOT NULL, 
	is_listed BOOLEAN NOT NULL, 
	FOREIGN KEY(server_id) REFERENCES servers (id), 
	FOREIGN KEY(team_id) REFERENCES teams (id)
);
INSERT INTO squads VALUES(1,1,1,1,1);
CREATE TABLE team_events (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	server_id BIGINT NOT NULL, 
	name TEXT NOT NULL, 
	is_listed BOOLEAN NOT NULL, 
	system TEXT NOT NULL, 
	team_ids JSON NOT NULL, 
	pool TEXT NOT NULL, 
	day INTEGER NOT NULL, 
	tiebreaks JSON NOT NULL, 
	channel_id BIGINT, 
	FOREIGN KEY(server_id) REFERENCES servers (id)
);
INSERT INTO team_events VALUES(1,1,'Houses',1,'knockout','[1, 2]','main',739900,'[]',5);
CREATE TABLE matches (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	server_id BIGINT NOT NULL, 
	is_listed BOOLEAN NOT NULL, 
	home_id INTEGER, 
	away_id INTEGER, 
	opponent TEXT, 
	day INTEGER, 
	details TEXT, 
	boards INTEGER NOT NULL, 
	home_has_white BOOLEAN, 
	event_id INTEGER, 
	round INTEGER, 
	pool TEXT, 
	FOREIGN KEY(server_id) REFERENCES servers (id), 
	FOREIGN KEY(home_id) REFERENCES teams (id), 
	FOREIGN KEY(away_id) REFERENCES teams (id), 
	FOREIGN KEY(event_id) REFERENCES team_events (id)
);
INSERT INTO matches VALUES(1,1,1,1,NULL,'Hilltop B',739900,'7.30pm',1,1,NULL,NULL,NULL);
INSERT INTO matches VALUES(2,1,1,NULL,NULL,NULL,NULL,NULL,1,1,1,1,NULL);
CREATE TABLE match_boards (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	server_id BIGINT NOT NULL, 
	match_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	home_id INTEGER, 
	away_id INTEGER, 
	result_id INTEGER, 
	marks TEXT, 
	FOREIGN KEY(server_id) REFERENCES servers (id), 
	FOREIGN KEY(match_id) REFERENCES matches (id)
);
INSERT INTO match_boards VALUES(1,1,1,1,1,4,NULL,'+-');
CREATE TABLE availability (
	match_id INTEGER NOT NULL, 
	player_id INTEGER NOT NULL, 
	server_id BIGINT NOT NULL, 
	answer TEXT NOT NULL, 
	PRIMARY KEY (match_id, player_id), 
	FOREIGN KEY(match_id) REFERENCES matches (id), 
	FOREIGN KEY(server_id) REFERENCES servers (id)
);
INSERT INTO availability VALUES(1,1,1,'yes');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('players',4);
INSERT INTO sqlite_sequence VALUES('results',1);
INSERT INTO sqlite_sequence VALUES('changes',8);
INSERT INTO sqlite_sequence VALUES('seasons',1);
INSERT INTO sqlite_sequence VALUES('tournaments',2);
INSERT INTO sqlite_sequence VALUES('entrants',4);
INSERT INTO sqlite_sequence VALUES('rounds',1);
INSERT INTO sqlite_sequence VALUES('boards',2);
INSERT INTO sqlite_sequence VALUES('feeds',1);
INSERT INTO sqlite_sequence VALUES('played',2);
INSERT INTO sqlite_sequence VALUES('mistakes',1);
INSERT INTO sqlite_sequence VALUES('cards',2);
INSERT INTO sqlite_sequence VALUES('puzzles',1);
INSERT INTO sqlite_sequence VALUES('repertoire_parts',1);
INSERT INTO sqlite_sequence VALUES('ladder_steps',1);
INSERT INTO sqlite_sequence VALUES('friendlies',1);
INSERT INTO sqlite_sequence VALUES('teams',2);
INSERT INTO sqlite_sequence VALUES('squads',1);
INSERT INTO sqlite_sequence VALUES('team_events',1);
INSERT INTO sqlite_sequence VALUES('matches',2);
INSERT INTO sqlite_sequence VALUES('match_boards',1);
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
CREATE INDEX ix_boards_white_id ON boards (white_id);
CREATE INDEX ix_results_board_id ON results (board_id);
CREATE INDEX ix_feeds_due_at ON feeds (due_at);
CREATE INDEX ix_played_review_id ON played (review_id);
CREATE INDEX played_by_member ON played (user_id, ended_at);
CREATE INDEX played_by_moves ON played (user_id, fingerprint);
CREATE INDEX ix_assignments_card_id ON assignments (card_id);
CREATE INDEX ix_assignments_user_id ON assignments (user_id);
CREATE INDEX ix_coaches_coach_id ON coaches (coach_id);
CREATE INDEX ix_mistakes_awaits_search ON mistakes (awaits_search);
CREATE INDEX ix_mistakes_played_id ON mistakes (played_id);
CREATE INDEX ix_puzzles_user_id ON puzzles (user_id);
CREATE INDEX puzzles_by_server ON puzzles (server_id, id);
CREATE INDEX ix_solvers_user_id ON solvers (user_id);
CREATE INDEX ix_challenges_watched_until ON challenges (watched_until);
CREATE INDEX ix_challenges_board_id ON challenges (board_id);
CREATE INDEX ix_played_awaits_reasons ON played (awaits_reasons);
CREATE INDEX ix_cards_awaits_reasons ON cards (awaits_reasons);
CREATE INDEX ix_puzzles_awaits_reasons ON puzzles (awaits_reasons);
CREATE INDEX ix_kept_lines_review_id ON kept_lines (review_id);
CREATE INDEX ix_played_awaits_moves ON played (awaits_moves);
CREATE INDEX ix_played_awaits_repertoire ON played (awaits_repertoire);
CREATE INDEX ix_history_feeds_due_at ON history_feeds (due_at);
CREATE INDEX ix_repertoire_parts_server_id ON repertoire_parts (server_id);
CREATE INDEX ix_repertoire_parts_user_id ON repertoire_parts (user_id);
CREATE INDEX ix_repertoire_parts_coach_id ON repertoire_parts (coach_id);
CREATE INDEX ix_ladder_steps_tournament_id ON ladder_steps (tournament_id);
CREATE INDEX open_appointments ON appointments (is_closed, server_id);
CREATE INDEX ix_friendlies_result_id ON friendlies (result_id);
CREATE INDEX ix_friendlies_challenger_id ON friendlies (challenger_id);
CREATE INDEX open_friendlies ON friendlies (is_closed, server_id);
CREATE INDEX ix_friendlies_opponent_id ON friendlies (opponent_id);
CREATE INDEX teams_by_server ON teams (server_id);
CREATE INDEX ix_squads_player_id ON squads (player_id);
CREATE INDEX ix_squads_team_id ON squads (team_id);
CREATE INDEX matches_by_server ON matches (server_id);
CREATE INDEX ix_match_boards_match_id ON match_boards (match_id);
CREATE INDEX ix_match_boards_away_id ON match_boards (away_id);
CREATE INDEX ix_match_boards_result_id ON match_boards (result_id);
CREATE INDEX ix_match_boards_home_id ON match_boards (home_id);
CREATE INDEX ix_availability_player_id ON availability (player_id);
COMMIT;

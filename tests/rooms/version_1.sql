-- A store as commit 41d5a92 wrote it. Its facilitators' keys are open-key and closed-key.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE answers (
        participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
        question TEXT NOT NULL, option INTEGER NOT NULL, PRIMARY KEY (participant, question));
INSERT INTO "answers" VALUES(1,'cause',3);
INSERT INTO "answers" VALUES(1,'predict_validation',1);
CREATE TABLE participants (
        id INTEGER PRIMARY KEY, room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
        learner TEXT NOT NULL, seed INTEGER NOT NULL, UNIQUE (room, learner), UNIQUE (room, seed));
INSERT INTO "participants" VALUES(1,'PH6RHW','ann',3329);
INSERT INTO "participants" VALUES(2,'PH6RHW','bob',2024);
CREATE TABLE reveals (
        room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE, item TEXT NOT NULL, PRIMARY KEY (room, item));
INSERT INTO "reveals" VALUES('PH6RHW','cause');
CREATE TABLE rooms (
        code TEXT PRIMARY KEY, host_digest TEXT NOT NULL UNIQUE, opener TEXT NOT NULL,
        expires REAL NOT NULL, closed INTEGER NOT NULL DEFAULT 0);
INSERT INTO "rooms" VALUES('PH6RHW','e4e46029e26599698562b54124889cca4f3d7da5925b92f8e81a1125c9aa795d','teacher',1000172800.0,0);
INSERT INTO "rooms" VALUES('W3WPDM','04e3b29a2fd090b49021a722a3cd829d9eef812f38e82c0c2cfa753468225a39','teacher',1000172800.0,1);
CREATE TABLE wrong_codes (learner TEXT NOT NULL, tried REAL NOT NULL);
INSERT INTO "wrong_codes" VALUES('cat',1000000000.0);
COMMIT;

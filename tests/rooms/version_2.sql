-- A room store as release 9be8432 wrote it.
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE answers (
        participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
        question TEXT NOT NULL, option INTEGER NOT NULL, PRIMARY KEY (participant, question));
INSERT INTO "answers" VALUES(1,'cause',3);
INSERT INTO "answers" VALUES(1,'own_381c0ca1',2);
CREATE TABLE participants (
        id INTEGER PRIMARY KEY, room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
        learner TEXT NOT NULL, seed INTEGER NOT NULL, UNIQUE (room, learner), UNIQUE (room, seed));
INSERT INTO "participants" VALUES(1,'7CJWD9','ann',9812);
CREATE TABLE reveals (
        room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE, item TEXT NOT NULL, PRIMARY KEY (room, item));
CREATE TABLE rooms (
        code TEXT PRIMARY KEY, host_digest TEXT NOT NULL UNIQUE, opener TEXT NOT NULL,
        expires REAL NOT NULL, closed INTEGER NOT NULL DEFAULT 0, plan TEXT NOT NULL DEFAULT '', slide TEXT NOT NULL DEFAULT '', started REAL NOT NULL DEFAULT 0);
INSERT INTO "rooms" VALUES('7CJWD9','e4e46029e26599698562b54124889cca4f3d7da5925b92f8e81a1125c9aa795d','teacher',1000172800.0,0,'{
 "format": "tree-rounds-plan",
 "version": 1,
 "name": "30",
 "skipped": [
  "deep"
 ],
 "questions": [
  {
   "ask": "Mine?",
   "options": [
    "Yes",
    "No"
   ],
   "right": 0,
   "after": "gather"
  }
 ]
}','end.end.',1000000000.0);
CREATE TABLE wrong_codes (learner TEXT NOT NULL, tried REAL NOT NULL);
COMMIT;

-- Adds the log of actions, ids that survive export, who dealt, rates by round, books and payments.

-- A book is reached through the links of its evenings.
CREATE TABLE books (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL,
    name TEXT NOT NULL
);

ALTER TABLE tables ADD COLUMN uid TEXT NOT NULL DEFAULT '';
ALTER TABLE tables ADD COLUMN watch_secret TEXT;
ALTER TABLE tables ADD COLUMN book_id INTEGER REFERENCES books;
ALTER TABLE tables ADD COLUMN coin TEXT NOT NULL DEFAULT '0';
ALTER TABLE tables ADD COLUMN dealer_id INTEGER;
ALTER TABLE tables DROP COLUMN ledger_revision;
UPDATE tables SET uid = lower(hex(randomblob(16))), watch_secret = lower(hex(randomblob(16)));
CREATE UNIQUE INDEX tables_by_watch_secret ON tables (watch_secret);
CREATE INDEX tables_by_book ON tables (book_id);

ALTER TABLE members ADD COLUMN watching INTEGER NOT NULL DEFAULT 0;

ALTER TABLE players ADD COLUMN uid TEXT NOT NULL DEFAULT '';
UPDATE players SET uid = lower(hex(randomblob(16)));
ALTER TABLE players ADD COLUMN fouls_brought INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN fouls_from TEXT NOT NULL DEFAULT '';

-- Every version of a round has the same uid. The dealers of older rounds are filled in by webapp/game/startup.py.
ALTER TABLE rounds ADD COLUMN uid TEXT NOT NULL DEFAULT '';
ALTER TABLE rounds ADD COLUMN dealer_id INTEGER;
UPDATE rounds SET uid = (SELECT uid FROM tables WHERE id = table_id) || '-' || number;

-- JSON: what was read in a photo of the whole table, and how far that has been dealt out.
ALTER TABLE photos ADD COLUMN carpet TEXT;
ALTER TABLE rounds ADD COLUMN carpet TEXT;

ALTER TABLE entries ADD COLUMN was_unseen INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN foul_ruling TEXT NOT NULL DEFAULT '';
ALTER TABLE entries DROP COLUMN version;
ALTER TABLE entries DROP COLUMN last_edit;

-- tables.rate holds from the first round until the first of these.
CREATE TABLE rate_changes (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    from_round INTEGER NOT NULL,
    rate TEXT NOT NULL,
    PRIMARY KEY (table_id, from_round)
);

-- A payment belongs to one evening or to a whole book.
CREATE TABLE payments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL,
    table_id INTEGER REFERENCES tables ON DELETE CASCADE,
    book_id INTEGER REFERENCES books ON DELETE CASCADE,
    payer TEXT NOT NULL,
    payee TEXT NOT NULL,
    amount TEXT NOT NULL,  -- a decimal
    currency TEXT NOT NULL,
    at TEXT NOT NULL,      -- ISO time with its offset
    CHECK ((table_id IS NULL) != (book_id IS NULL))
);
CREATE INDEX payments_by_table ON payments (table_id);
CREATE INDEX payments_by_book ON payments (book_id);

-- Two spellings that a player has said are one person.
CREATE TABLE merges (
    book_id INTEGER NOT NULL REFERENCES books ON DELETE CASCADE,
    spelling TEXT NOT NULL,
    person TEXT NOT NULL,
    PRIMARY KEY (book_id, spelling)
);

CREATE TABLE rule_sets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id INTEGER REFERENCES tables ON DELETE SET NULL,  -- where it was saved
    device TEXT NOT NULL,
    name TEXT NOT NULL,
    rules TEXT NOT NULL  -- JSON
);

CREATE TABLE actions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL,
    table_id INTEGER REFERENCES tables ON DELETE CASCADE,
    book_id INTEGER,  -- in place of table_id where it concerns a whole book
    at TEXT NOT NULL,
    phone TEXT NOT NULL,
    who TEXT NOT NULL,
    kind TEXT NOT NULL,
    weight TEXT NOT NULL,
    facts TEXT NOT NULL,  -- JSON
    moved TEXT NOT NULL,  -- JSON
    first_round INTEGER,
    last_round INTEGER,
    undone INTEGER NOT NULL DEFAULT 0,
    -- The rest is not exported, so an imported action cannot be undone.
    request_key TEXT UNIQUE,
    answer TEXT NOT NULL DEFAULT 'null',
    tab TEXT NOT NULL DEFAULT '',
    when_ended INTEGER NOT NULL DEFAULT 0,
    undoes TEXT NOT NULL DEFAULT '[]',
    reads TEXT NOT NULL DEFAULT '[]',
    writes TEXT NOT NULL DEFAULT '[]',
    row_changes TEXT
);
CREATE INDEX actions_by_table ON actions (table_id);
CREATE INDEX actions_by_book ON actions (book_id);

-- A cache of what `scoring` makes of each round that counts. It can be emptied and worked out again.
CREATE TABLE results (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    number INTEGER NOT NULL,
    player_id INTEGER NOT NULL,
    status TEXT NOT NULL,
    won INTEGER NOT NULL,
    maal INTEGER NOT NULL,
    points INTEGER NOT NULL,
    fouls INTEGER NOT NULL,
    marriages INTEGER NOT NULL,
    tunnelas INTEGER NOT NULL,
    awaited INTEGER NOT NULL,
    PRIMARY KEY (table_id, number, player_id)
) WITHOUT ROWID;
CREATE INDEX results_by_player ON results (table_id, player_id, number, points);
CREATE INDEX results_awaited ON results (table_id, number, player_id, awaited) WHERE awaited;

-- Count my hand: each phone's own, in no evening and in no log.
CREATE TABLE scratch_hands (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    device TEXT NOT NULL UNIQUE,
    begun TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    rules TEXT NOT NULL,  -- JSON
    tiplu TEXT,
    hand TEXT,  -- JSON
    request_key TEXT NOT NULL DEFAULT ''
);
CREATE TABLE scratch_photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    hand_id INTEGER NOT NULL REFERENCES scratch_hands ON DELETE CASCADE,
    jpeg BLOB NOT NULL
);

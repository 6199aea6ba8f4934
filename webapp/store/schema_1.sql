-- Totals are never stored: they are worked out from the rounds whose state is 'scored'.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE tables (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    secret TEXT NOT NULL UNIQUE,
    form_key TEXT NOT NULL UNIQUE,  -- names the form that made it, so that a resent form makes no twin
    starter TEXT NOT NULL,          -- the device that made it
    name TEXT NOT NULL,
    day TEXT NOT NULL,              -- ISO date
    rate TEXT NOT NULL,             -- a decimal
    currency TEXT NOT NULL,
    deck TEXT NOT NULL DEFAULT '',  -- a taught deck's name, or none
    ended INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0,        -- rises with every change
    ledger_revision INTEGER NOT NULL DEFAULT 0  -- rises with every change that can move the totals
);

CREATE TABLE members (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    device TEXT NOT NULL,
    PRIMARY KEY (table_id, device)
);

CREATE TABLE players (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    name TEXT NOT NULL,
    seat INTEGER NOT NULL,
    resting INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX players_by_table ON players (table_id);

CREATE TABLE rule_changes (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    from_round INTEGER NOT NULL,
    rules TEXT NOT NULL,  -- JSON, every rule spelt out, so that a changed preset changes no old evening
    PRIMARY KEY (table_id, from_round)
);

-- An edit is made on a copy; saving it keeps the original as 'replaced', for undo.
CREATE TABLE rounds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    number INTEGER NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('open', 'scored', 'editing', 'replaced', 'removed')),
    replaces INTEGER,
    edited INTEGER NOT NULL DEFAULT 0,
    tiplu TEXT,
    winner_id INTEGER,
    multiplier INTEGER NOT NULL DEFAULT 1
);
CREATE INDEX rounds_by_table ON rounds (table_id, number);
CREATE UNIQUE INDEX one_open_round ON rounds (table_id) WHERE state = 'open';
CREATE UNIQUE INDEX one_edit_of_a_round ON rounds (table_id, number) WHERE state = 'editing';
CREATE UNIQUE INDEX one_current_round ON rounds (table_id, number) WHERE state IN ('open', 'scored', 'removed');

CREATE TABLE entries (
    round_id INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE,
    player_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    seat INTEGER NOT NULL DEFAULT 0,     -- as it was in that round, since the deal goes by it
    status TEXT NOT NULL,
    fouls INTEGER NOT NULL DEFAULT 0,
    hand TEXT,                           -- JSON; see webapp/records/hand.py
    version INTEGER NOT NULL DEFAULT 0,  -- rises with every change to the hand
    last_edit TEXT NOT NULL DEFAULT '',  -- names the form that made that change
    PRIMARY KEY (round_id, player_id)
);
CREATE INDEX entries_by_player ON entries (player_id);

-- Here rather than in files, so that a photo and its hand are saved, or deleted, as one.
CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    round_number INTEGER NOT NULL,
    jpeg BLOB NOT NULL
);
CREATE INDEX photos_by_round ON photos (table_id, round_number);

-- Gathered to teach a deck from.
CREATE TABLE suit_photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    suit TEXT NOT NULL,
    jpeg BLOB NOT NULL,
    cut_outs BLOB NOT NULL,  -- a JPEG of the cards that were found in it
    doubts TEXT NOT NULL,    -- JSON
    UNIQUE (table_id, suit)
);

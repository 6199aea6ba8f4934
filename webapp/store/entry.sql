-- The round being entered, and what is kept beside it. None of this is in a book, and none of it travels.

-- A scored draft stays, since it has the photos and the places of the cards on them.
CREATE TABLE drafts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    evening_id INTEGER REFERENCES evenings(id) ON DELETE CASCADE,
    state TEXT NOT NULL CHECK (state IN ('open', 'editing', 'scored', 'count')),
    round_uid TEXT,                    -- the book's round that it edits, or was scored as
    device TEXT UNIQUE,                -- whose own count it is
    touched TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    revision INTEGER NOT NULL DEFAULT 0,
    taps TEXT NOT NULL DEFAULT '{}',   -- JSON: webapp.entry.revisions.TapLog
    draft TEXT NOT NULL                -- JSON: webapp.entry.stored
);
CREATE INDEX drafts_by_round ON drafts (evening_id, round_uid);
CREATE UNIQUE INDEX one_open_draft ON drafts (evening_id) WHERE state = 'open';

-- `name` is the JPEG's, in the photo store. A count's photos go with the count.
CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    evening_id INTEGER REFERENCES evenings(id) ON DELETE CASCADE,
    count_id INTEGER REFERENCES drafts(id) ON DELETE CASCADE,
    name TEXT NOT NULL UNIQUE,
    size INTEGER NOT NULL
);
CREATE INDEX photos_by_evening ON photos (evening_id);

-- Gathered to teach a deck from. `name` and `cut_outs` are JPEGs in the photo store.
CREATE TABLE suit_photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    evening_id INTEGER NOT NULL REFERENCES evenings(id) ON DELETE CASCADE,
    suit TEXT NOT NULL,
    name TEXT NOT NULL,
    cut_outs TEXT NOT NULL,
    size INTEGER NOT NULL,
    doubts TEXT NOT NULL,  -- JSON
    UNIQUE (evening_id, suit)
);

-- Where a deck filed what an evening taught it, if the evening is from before these were named after its id.
CREATE TABLE lesson_prefixes (
    evening_id INTEGER PRIMARY KEY REFERENCES evenings(id) ON DELETE CASCADE,
    prefix TEXT NOT NULL
);

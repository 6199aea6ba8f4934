-- The books that this phone keeps in step through relays. None of this is in any export.
CREATE TABLE relay_books (
    book_id INTEGER PRIMARY KEY REFERENCES books ON DELETE CASCADE,
    restores TEXT NOT NULL,             -- database.restores when sharing was last agreed to
    sent INTEGER NOT NULL DEFAULT 0,    -- this phone has shown its own link
    stopped INTEGER NOT NULL DEFAULT 0  -- 1 until a relay has been told, and then 2
);

-- The keys that a book's links have carried.
CREATE TABLE relay_keys (
    book_id INTEGER NOT NULL REFERENCES books ON DELETE CASCADE,
    key TEXT NOT NULL,
    own INTEGER NOT NULL,               -- it was made here
    closed INTEGER NOT NULL DEFAULT 0,  -- by a new link that was made here
    UNIQUE (book_id, key)
);

-- What this phone has said of others, by their public keys.
CREATE TABLE relay_phones (
    book_id INTEGER NOT NULL REFERENCES books ON DELETE CASCADE,
    phone TEXT NOT NULL,
    version INTEGER NOT NULL,
    admitted INTEGER NOT NULL,
    name TEXT NOT NULL,
    lasting INTEGER NOT NULL,  -- or else it holds only while this phone watches
    PRIMARY KEY (book_id, phone)
);

-- The newest event at each address, as it was signed, to refill a relay with.
CREATE TABLE relay_events (
    book_id INTEGER NOT NULL REFERENCES books ON DELETE CASCADE,
    key TEXT NOT NULL,
    author TEXT NOT NULL,
    slot TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    id TEXT NOT NULL,
    changes TEXT NOT NULL,  -- ids, with spaces between
    head TEXT NOT NULL,     -- JSON, or empty for a page of changes
    event TEXT NOT NULL,    -- JSON
    PRIMARY KEY (book_id, key, author, slot)
);

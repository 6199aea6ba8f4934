CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE books (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    device TEXT NOT NULL,                 -- what this device is called in the ids of its changes to this book
    revision TEXT NOT NULL,               -- drawn afresh with each change
    used INTEGER NOT NULL DEFAULT 0,      -- highest for the one last played in, whatever the clock says
    watching INTEGER NOT NULL DEFAULT 0,  -- it came by a link, and this phone does not keep score in it
    guests INTEGER NOT NULL DEFAULT 0     -- a guest of the laptop imported it, so it sets nobody else's defaults
);

-- The truth. Rows are only ever added, until their whole book is erased.
CREATE TABLE changes (
    arrival INTEGER PRIMARY KEY,
    book_id INTEGER NOT NULL REFERENCES books ON DELETE CASCADE,
    id TEXT NOT NULL,
    kind TEXT NOT NULL,
    evening TEXT NOT NULL,
    subject TEXT NOT NULL,
    value TEXT NOT NULL,     -- JSON: webapp.book.values
    replaces TEXT NOT NULL,  -- ids, with spaces between
    after TEXT NOT NULL,
    at INTEGER NOT NULL,
    author TEXT NOT NULL,
    step INTEGER NOT NULL,
    undo INTEGER NOT NULL
);
CREATE INDEX changes_by_book ON changes (book_id);

-- A cache of what `scoring` makes of each round. It can be emptied.
CREATE TABLE figures (
    book_id INTEGER NOT NULL REFERENCES books ON DELETE CASCADE,
    name TEXT NOT NULL,
    results TEXT NOT NULL,
    PRIMARY KEY (book_id, name)
) WITHOUT ROWID;

-- What only this device knows of an evening.
CREATE TABLE evenings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    book_id INTEGER NOT NULL REFERENCES books ON DELETE CASCADE,
    uid TEXT NOT NULL,  -- its id in the book
    secret TEXT NOT NULL UNIQUE,
    watch_secret TEXT NOT NULL UNIQUE,
    starter TEXT NOT NULL,  -- the browser that started or imported it
    deck TEXT NOT NULL DEFAULT '',
    UNIQUE (book_id, uid)
);

-- The browsers that have opened a link to one of a book's evenings.
CREATE TABLE members (
    book_id INTEGER NOT NULL REFERENCES books ON DELETE CASCADE,
    browser TEXT NOT NULL,
    watching INTEGER NOT NULL,
    PRIMARY KEY (book_id, browser)
);

CREATE TABLE rule_sets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    book_id INTEGER REFERENCES books ON DELETE SET NULL,  -- where it was saved
    browser TEXT NOT NULL,
    name TEXT NOT NULL,
    rules TEXT NOT NULL  -- JSON
);

-- The latest taps that changed a book, so that one sent twice acts once.
CREATE TABLE requests (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    tab TEXT NOT NULL,
    changes TEXT NOT NULL,  -- ids, with spaces between
    answer TEXT NOT NULL    -- JSON
);

-- What a browser has been shown a preview of, and has not yet accepted.
CREATE TABLE inbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    browser TEXT NOT NULL UNIQUE,
    parcel TEXT NOT NULL  -- JSON
);


-- The latest link that brought something to a book.
CREATE TABLE received (
    book_id INTEGER PRIMARY KEY REFERENCES books ON DELETE CASCADE,
    sender TEXT NOT NULL,
    at INTEGER NOT NULL,       -- minutes since 1970, by the sender's clock
    changes INTEGER NOT NULL,  -- how many the book then had
    keys TEXT NOT NULL         -- hexadecimal, to hand on from a chat app to the real browser
);

"""`data-folder.js` and `storage.js`, on Pyodide's file system and the browser's IndexedDB, with no app."""

import json
from itertools import count

import pytest

_SET_UP = """async () => {
    const [{ DataFolder }, { Storage }, { startPython }] = await Promise.all(
        ["data-folder.js", "storage.js", "python.js"].map(shell),
    );
    Object.assign(self, { pyodide: (await startPython(release, false, true)).pyodide, tabs: {}, reserves: 0 });
    self.openTab = ([path, name, version]) => {
        tabs[path] = new DataFolder(pyodide.FS, path, new Storage(name), version, async () => (reserves += 1));
    };
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value, key) {
        self.onPut?.(this.name, value);
        return put.call(this, value, key);
    };
}"""
_CATCH_UP = """async (path) => {
    const stored = await tabs[path].storage.changedSince(tabs[path].generation);
    if (stored) tabs[path].load(stored);
}"""
_FILES = """
{str(path): path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() for path in Path().rglob("*")}
"""
_ANY_CHANGES = """
draw = random.Random({seed})
for _ in range(4):
    folder = Path(draw.choice([".", "photos", "decks/साइट/edition"]))
    folder.mkdir(parents=True, exist_ok=True)
    path, other = folder / draw.choice("ab"), Path(draw.choice([".", folder])) / draw.choice("abc")
    path.touch()
    with path.open("r+b") as file:
        file.seek(draw.choice([0, 5, 16384, 40000]))
        file.write(draw.randbytes(draw.choice([0, 1, 16384, 70000])))
        if draw.random() < 0.3:
            file.truncate(draw.choice([0, 100, 16384, 90000]))
    draw.choice([int, int, int, path.unlink, lambda: path.replace(other), lambda: shutil.rmtree("decks", True)])()
"""
_numbers = count()


class Tab:
    def __init__(self, call, name, release="one"):
        self.call, self.name, self.path = call, name, f"/tab{next(_numbers)}"
        call("(given) => openTab(given)", [self.path, name, release])
        self.catch_up()

    def another(self, release="one"):
        return Tab(self.call, self.name, release)

    def catch_up(self):
        self.call(_CATCH_UP, self.path)

    def python(self, code):
        start = (
            f"import hashlib, json, os, random, shutil, sqlite3\nfrom pathlib import Path\nos.chdir('{self.path}')\n"
        )
        return self.call("(code) => pyodide.runPython(code)", start + code)

    def save(self):
        self.call("(path) => tabs[path].save()", self.path)

    def change(self, code):
        self.python(code + "\nNone")
        self.save()

    def files(self):
        return json.loads(self.python(f"json.dumps({_FILES})"))


@pytest.fixture(scope="module")
def call(in_worker):
    in_worker(_SET_UP)
    return in_worker


@pytest.fixture
def tab(call):
    call("() => void Object.assign(self, { onPut: undefined, reserves: 0 })")
    made = Tab(call, f"store {next(_numbers)}")
    made.change("Path('scores').write_text('first'); Path('photos').mkdir(); Path('photos/1').write_text('jpeg')")
    return made


def refuse(call, error, when="true"):
    call(f"() => void (self.onPut = (store, value) => {{ if ({when}) throw new DOMException('no', '{error}'); }})")


def test_whatever_is_written_cut_moved_or_deleted_is_there_at_the_next_start(tab):
    for seed in range(30):
        tab.change(_ANY_CHANGES.format(seed=seed))
        restarted = tab.another()
        assert restarted.files() == tab.files(), seed
        tab = restarted if seed % 3 else tab


def test_one_row_of_a_large_score_file_costs_a_page_or_two_and_reading_costs_nothing(tab, call):
    tab.change(
        "db = sqlite3.connect('db', isolation_level=None); db.execute('CREATE TABLE t (x)')\n"
        "db.execute('WITH n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n LIMIT 999) "
        "INSERT INTO t SELECT randomblob(999) FROM n')"
    )
    call("() => { self.puts = []; self.onPut = (store) => puts.push(store); }")
    tab.change("db.execute('SELECT * FROM t').fetchall(); Path('photos/1').read_bytes()")
    assert call("() => puts") == []
    tab.change("db.execute('UPDATE t SET x = randomblob(999) WHERE rowid = 500'); db.close()")
    assert sorted(call("() => puts")) == ["entries", "head", "pages", "pages"]


def test_a_tab_that_was_overtaken_stores_nothing_and_then_sees_the_others_change(tab):
    other = tab.another()
    other.change("Path('scores').write_text('theirs')")
    with pytest.raises(RuntimeError, match="StorageOvertaken"):
        tab.change("Path('scores').write_text('mine'); Path('photos/1').unlink()")
    tab.catch_up()
    assert tab.files() == other.files() == tab.another().files()


def test_a_tab_of_an_older_version_stops_once_a_newer_one_has_started(tab):
    tab.another("two").save()
    with pytest.raises(RuntimeError, match="Replaced"):
        tab.catch_up()


def test_a_change_that_fails_half_way_is_absent_whole(tab, call):
    before = tab.files()
    refuse(call, "UnknownError", "store === 'head'")
    with pytest.raises(RuntimeError, match="StorageFailed"):
        tab.change("Path('scores').write_text('second'); Path('photos/1').replace('photos/2')")
    tab.catch_up()
    assert tab.files() == before == tab.another().files()


def test_a_full_browser_gives_up_its_reserve_for_scores_but_not_for_a_photo(tab, call):
    refuse(call, "QuotaExceededError", "!reserves")
    with pytest.raises(RuntimeError, match="StorageFull"):
        tab.change("Path('photos/2').write_text('jpeg')")
    tab.catch_up()
    tab.change("Path('scores').write_text('a deletion, which only adds to this file')")
    assert (call("() => reserves"), tab.another().files()) == (1, tab.files())


def test_photos_are_kept_where_blobs_cannot_be_stored(tab, call):
    refuse(call, "DataCloneError", "value.content instanceof Blob")
    tab.change("Path('photos/2').write_text('second')")
    assert tab.another().python("Path('photos/2').read_text()") == "second"


def test_a_connection_that_the_browser_has_closed_is_opened_again(tab, call):
    call("async (path) => (await tabs[path].storage.database).close()", tab.path)
    tab.change("Path('scores').write_text('second')")
    assert tab.another().python("Path('scores').read_text()") == "second"


def test_a_stored_screen_lasts_only_until_the_scores_change(tab, call):
    keep = (
        "([path, generation]) => tabs[path].storage.keepScreen(generation, { path: '/', html: 'totals' }).then(Boolean)"
    )
    stored = "async (path) => (await tabs[path].storage.screen('/'))?.html ?? null"
    generation = call("(path) => tabs[path].generation", tab.path)
    call(keep, [tab.path, generation])
    tab.change("Path('photos/2').write_text('jpeg')")
    assert call(stored, tab.path) == "totals"
    tab.another().change("Path('scores').write_text('second')")
    assert call(stored, tab.path) is None
    call(keep, [tab.path, generation])
    assert call(stored, tab.path) is None

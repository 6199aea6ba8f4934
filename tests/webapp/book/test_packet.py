import random
import resource
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from scoring import ALL_CARDS
from tests.webapp.book.test_histories import any_step, devices_of
from tests.webapp.week import muddled, played
from webapp.book import changes, coding, packet, questions, statements, values
from webapp.book.book import Book
from webapp.book.changes import Change, upgraded_id
from webapp.book.refusal import Refused
from webapp.book.values import Cards, Part, Play

ONE, TWO, CARDS = "0a-01-1", "ffffffffffffffff-ffffffff-9999999", ALL_CARDS[-9:]
PARTS = (Part(ONE, "out", 4, 2), Part(TWO, "seen", Cards(CARDS, CARDS[:1], 0, ())), Part(ONE, "unseen", 10**13))
ODD = [
    Change(ONE, "from the future", TWO, "", '{"a": ["0a-01-1",1792600000,"\\"0a-01-1\\u0001"]}', by="सीता"),
    Change(TWO, "round", ONE, TWO, values.to_json(Play(PARTS, "0b--3", "0c--0", CARDS[0], 0, True, True)), step=7),
    Change("0a-02-2", "round", ONE, TWO, '[[], "0a-01-1", "", null, 1, false, false]', (TWO, ONE), at=3_000_000_000),
    Change("0a-01-3", "round", ONE, TWO, '[[],"0a-01-1","",null,1,false,false]', undo=True),
    Change(upgraded_id("x", content=1), "round", ONE, upgraded_id("x"), "null", after=(upgraded_id("y"),), at=5),
    Change(upgraded_id("z"), "memo", "", upgraded_id("z"), '{"said":"नमस्ते"}'),
    Change(ONE, "", "", "", "1792600000"),
]


@pytest.fixture(scope="module")
def evening():
    return list(played(2, 4).changes.values()) + list(played(1, 2, photographed=True, seed=1).changes.values())


def cause(data):
    with pytest.raises(Refused) as refused:
        packet.unpack(data)
    return refused.value.code


@pytest.mark.parametrize("seed", range(6))
def test_any_changes_come_back_whole_and_in_their_order(seed):
    rng = random.Random(seed)
    devices = devices_of(rng)
    for _ in range(80):
        device = rng.choice(devices).take(*rng.sample(devices, rng.randrange(2)))
        edit, arguments = any_step(rng, device.book)
        with suppress(Refused):
            device.do(edit, *arguments)
    made = [*devices[0].take(*devices).book.changes.values(), *map(changes.checked, ODD)]
    for some in (made, rng.sample(made, len(made)), rng.sample(made, 5), []):
        assert packet.unpack(packet.pack(some)) == some


def test_a_packet_of_version_1_is_read_for_good():
    found = packet.unpack(bytes.fromhex(VERSION_1))
    assert found[-len(ODD) :] == ODD
    assert changes.digest([*map(changes.to_row, found)]) == "e1aaefb01badf9b6"


@pytest.mark.parametrize(("evenings", "rounds", "characters"), [(1, 30, 400), (7, 25, 1_350)])
def test_typed_play_fits_a_link(evenings, rounds, characters):
    assert len(packet.pack(played(evenings, rounds).changes.values())) * 4 / 3 <= characters


def test_damage_is_refused_with_its_cause(evening):
    whole = packet.pack(evening)
    assert {cause(whole[:size]) for size in range(len(whole))} == {"packet_cut"}
    flipped = (whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in (0, *range(4, len(whole))))
    assert {*map(cause, flipped), cause(whole + b"x")} == {"packet_altered"}
    assert cause(coding.framed(packet.VERSION + 1, b"anything")) == "packet_newer"
    for spoilt in ({"by": "two\nlines"}, {"subject": ""}, {"evening": ONE}):
        assert cause(packet.pack([replace(evening[0], **spoilt)])) == "packet_altered"


def fuzz(packets):
    """Under a cap of 20 ms a packet and 1 GB. Each has a sound checksum, so it reaches the reader."""
    resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + 5 + packets // 50,) * 2)
    resource.setrlimit(resource.RLIMIT_DATA, (10**9,) * 2)
    body, rng, read = bytes.fromhex(VERSION_1)[4:-4], random.Random(0), 0
    for _ in range(packets):
        mangled = bytearray(body)
        for _ in range(rng.choice([1, 1, 3])):
            at = rng.randrange(len(mangled))
            mangled[at : at + rng.choice([1, 1, 1, 9])] = rng.randbytes(rng.choice([1, 1, 1, 0, 9]))
        with suppress(Refused):
            found = packet.unpack(coding.framed(packet.VERSION, mangled))
            assert len(found) > len(ODD)
            statements.balances(Book.of(map(changes.checked, found[: -len(ODD)])))
            read += 1
    assert 0 < read < packets / 2

    sound = played(2, 3)
    for seed in range(packets // 10):
        with suppress(Refused):
            book = Book.of(packet.unpack(packet.pack(muddled(sound, seed))))
            assert all(sum(row.values()) == 0 for row in statements.balances(book).values())
            for option in (option for question in questions.questions(book) for option in question.options):
                questions.effect(book, option)


def test_mangled_packets_give_sound_changes_or_a_refusal():
    script = "from tests.webapp.book.test_packet import fuzz; fuzz(1000)"
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(__file__).parents[3])


@pytest.mark.parametrize(
    ("module", "limit", "count", "text"),
    [
        (packet, "MOST_CHANGES", 10_001, "null"),
        (coding, "MOST_BYTES", 30, f'"{"a" * 190_000}"'),
    ],
    ids=["changes", "bytes"],
)
def test_what_swells_past_a_limit_is_refused_by_both_ends(monkeypatch, module, limit, count, text):
    many = [Change(f"0a-01-{number + 1}", "new", "", "", text) for number in range(count)]
    with monkeypatch.context() as lifted:
        lifted.setattr(module, limit, 10**9)
        swelling = packet.pack(many)
    assert len(swelling) < 10_000
    assert cause(swelling) == "packet_too_big"
    with pytest.raises(Refused, match="packet_too_big"):
        packet.pack(many)


@pytest.mark.parametrize(("module", "limit"), [(coding, "MOST_BITS"), (packet, "MOST_TEXT")])
def test_reading_stops_at_the_limits_on_its_work(monkeypatch, evening, module, limit):
    whole = packet.pack(evening)
    monkeypatch.setattr(module, limit, 1_000)
    assert cause(whole) == "packet_too_big"


VERSION_1 = """
010001dad36384023d3d003bcbae732329b546414d608d0fe7a1c7f9e705b818ffa3016e1e26c62736c50e4a76fb537f2f49e4cad1abd32b53562f58
bd74e7846ff3d8730003066252661ed026dfd4bcd2ec4498bd4e99a0a085f14071a1e09d88900e020672621e8ce7989795989309e131e2779c29498e
53428a0f632568989962093248609aa04825c33d105c5a9c919993087429c4b7f0c08588d3c0e1100719e374aa91017697a615e5e72a9464a42aa495
02d34b2ac383253b1e2c6d78b064c98325fb18aa951295ac142006c4281924ea1a18ea1ac6941a181800a3bc9601e8a2581d05461d05a04d0aa084a6
a360a8a3909698539c0aa56219c0e9af5aa9189458ad941e2c59f160c93ab01dbd203b96b62b018d3134b734323300010600f8868abf51eb851985f5
1f556d55eb89a041068cd870870a18db8a0e639973c08f548c5225e6cb07602bff401062ef77e5e578bee1bed7c0bf373e15610ce4cd9bcb32a5f443
fbbfcacb93227db709cc47958e6d370a6caf15a53e500e2d653f6c8ebc83065de9d7ecd7ac3bfe3418cc67b91bb9126caa743cbe6e498da8107d1e8c
a13408f97f85c6a1580a358845aef9e729971bf591ebe9db71c71da68d638b72fe8f5c6add8b8ff75d110523c47b9de664409f9de820d1405d30f1de
9d67
"""

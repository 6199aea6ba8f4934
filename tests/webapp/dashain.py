"""A family's book in mid-festival, as a file that either host can open."""

import random
import time
from datetime import date, timedelta
from decimal import Decimal

from playwright.sync_api import expect

from tests.webapp.family import TERMS, Device
from tests.webapp.week import any_play
from webapp.book import edits, statements
from webapp.book.values import Seats
from webapp.exchange import files

FAMILY = {
    "Asha": "आशा",
    "Bikash": "विकास",
    "Chandra": "चन्द्र",
    "Hajurama": "हजुरआमा",
    "Dipendra": "दीपेन्द्र",
    "Sushmita": "सुष्मिता",
    "Ram": "राम",
}
FIVE = dict(list(FAMILY.items())[:5])
LONG_NAMES = {
    "Ram Bahadur Shrestha": "राम बहादुर श्रेष्ठ",
    "Ram Bahadur Thapa": "राम बहादुर थापा",
    "Sita Kumari": "सीता कुमारी",
    "Laxmiprasad": "लक्ष्मीप्रसाद",
    "Krishna Prasad Bhattarai Kaka": "कृष्णप्रसाद भट्टराई काका",
    "Chandrakala": "चन्द्रकला",
    "Om": "ॐ",
    "Hajurama": "हजुरआमा",
}


def keeper(family=FIVE, evenings=7, rounds=9, seats=5):
    """The last evening is today's. Those beyond the `seats` sit out in turn, and one debt is partly paid."""
    rng, device = random.Random(4), Device("Asha", "a5a5a5a5a5")

    def start(tap, day):
        order = tuple(edits.person_named(tap, name) for name in family)
        for person, (name, nepali) in zip(order, family.items(), strict=True):
            edits.rename_person(tap, person, name, nepali)
        edits.set_title(tap, "", "Dashain 2083")
        seated = Seats(order, order[seats:], "turn" if order[seats:] else "")
        return edits.start_evening(tap, day, seated, TERMS._replace(rate=Decimal(5)))

    for days_ago in reversed(range(evenings)):
        device.author = device.author._replace(now=int(time.time()) - days_ago * 86_400)
        if days_ago == 0 and evenings > 1:
            owed = statements.of_book(device.book)[0].suggested[0]
            device.do(edits.record_payment, "", owed.payer, owed.payee, Decimal(200), "Rs", "esewa")
        evening = device.do(start, date.today() - timedelta(days_ago))
        for _ in range(rounds):
            device.do(edits.score_round, evening, any_play(rng, device.evening))
    return device


def pay_first_debt(device):
    """Of the last evening."""
    owed = statements.of_evening(device.book, device.evening)[0].suggested[0]
    device.do(edits.record_payment, device.evening.id, owed.payer, owed.payee, owed.amount, "Rs")


def offer(phone, device):
    """To a browser."""
    phone.open("/backup")
    phone.choose_file("#import input[type=file]", "book.json", files.of_book(device.book))


def open_on(phone, device):
    """Gives the address of the last evening's totals, which the browser then shows."""
    offer(phone, device)
    expect(phone("#totals")).to_be_visible()
    return phone.page.url

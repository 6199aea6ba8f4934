"""A week of Dashain on five phones, in real browsers.

At Rs 1 a point, an unseen player pays the table's maal and 10. A seen one gets their own maal from each player, and
pays the table's maal and 3. Every balance below was worked out from that by hand.
"""

import re
from contextlib import nullcontext

from playwright.sync_api import expect

NAMES = ("Asha", "Bikash", "Chandra", "Dipa")


def link_of(phone):
    """From the totals or the book. It ends on the totals."""
    phone.tap("#send")
    link = phone("[data-link]").get_attribute("data-link")
    assert phone("#message").input_value().endswith(link)
    phone.tap("#back")
    return link


def open_link(phone, link):
    """On a page that is already open, only the fragment changes."""
    phone.page.goto(link)
    expect(phone("#totals, #arrived")).to_be_visible()
    phone.page.wait_for_function("() => !location.hash.includes('#b=') && !document.body.dataset.busy")


def accept(phone, link):
    open_link(phone, link)
    phone.tap("#accept")
    expect(phone("#totals")).to_be_visible()


def take_over(phone):
    phone.tap("#keep button")
    expect(phone("#start")).to_be_visible()


def next_evening(phone, names=NAMES):
    """The seats are emptied, and these people tapped to them."""
    phone.open("/new")
    expect(phone("#family")).to_be_visible()
    seated = [one.get_attribute("data-seats") for one in phone("[data-seats][aria-pressed=true]").all()]
    for name in [*seated, *names] if set(seated) != set(names) else []:
        phone(f"[data-seats={name}]").click()
    phone.tap(".dock button")
    expect(phone("#totals li")).to_have_count(len(names))


def open_book(phone):
    phone.open("/")
    phone.tap("#go-on")
    phone.tap(".tiles a[href$='/book']")


def expect_balances(phones, *amounts):
    """It ends on the book."""
    for phone in phones:
        open_book(phone)
        for name, amount in zip(NAMES, amounts, strict=True):
            text = f"{'+' if amount > 0 else '−' if amount else ''}Rs {abs(amount)}"
            expect(phone(f"[data-balances=book] [data-person={name}] .figure")).to_have_text(text)
        expect(phone("#partial")).to_have_count(0)


def play_the_week(new_phone, host, in_step=False, apart=lambda *phones: nullcontext()):
    """With `in_step`, a link goes only to a new phone, and from a new keeper to the first one.

    Inside `apart`, these phones must not hear of each other.
    """
    a, b, watcher, outsider, late = (new_phone(host) for _ in range(5))

    def swap():
        if not in_step:
            from_a, from_b = link_of(a), link_of(b)
            accept(a, from_b)
            accept(b, from_a)

    def hand_on(sender, receiver):
        if not in_step:
            accept(receiver, link_of(sender))

    # Night one, on A: +36 −2 −17 −17, and −10 +30 −10 −10.
    a.start_evening(NAMES)
    a.play_round("Asha", Asha=5, Bikash=2)
    a.play_round("Bikash", Bikash=0)
    first_link = link_of(a)
    for phone in (b, watcher):
        open_link(phone, first_link)
    expect_balances([a, b, watcher], 26, 28, -27, -27)

    # Night two, on B with A off: −14 −14 +42 −14.
    a.page.goto("about:blank")
    b.tap("#back")
    take_over(b)
    next_evening(b)
    b.play_round("Chandra", Chandra=4)
    accept(a, link_of(b))
    hand_on(b, watcher)
    expect_balances([a, b, watcher], 12, 14, 15, -41)

    # Two tables at once: Asha +13 from Chandra, and Dipa +8 from Bikash.
    with apart(a, b):
        next_evening(a, ["Asha", "Chandra"])
        next_evening(b, ["Bikash", "Dipa"])
        a.play_round("Asha", Asha=3)
        b.play_round("Dipa", Dipa=6, Bikash=1)
    swap()
    expect_balances([a, b], 25, 6, 2, -33)

    # Bikash had 2 maal in night one's second round: 2 more from each.
    b.tap("details:has(#evenings) summary")
    b.tap("#evenings li:last-child a")
    b.open_result(2)
    b.tap("#edit button")
    b.type_maal("Bikash", 2)
    b.tap("#score button")
    open_book(b)
    hand_on(b, a)
    expect_balances([a, b], 23, 12, 0, -35)

    # Dipa pays Asha 23, and both note it. It counts once, and A's answer settles B's question too.
    with apart(a, b):
        for phone in (a, b):
            phone.tap("[data-payer=Dipa][data-payee=Asha] button")
    swap()
    expect_balances([a, b], 0, 12, 0, -12)
    expect(b("#question")).to_be_visible()
    a.tap("#question [data-answer]")
    hand_on(a, b)
    expect_balances([a, b], 0, 12, 0, -12)
    expect(b("#question")).to_have_count(0)

    # The link is forwarded. The outsider keeps a score of their own, and nobody accepts it.
    open_link(outsider, link_of(a))
    take_over(outsider)
    next_evening(outsider)
    outsider.play_round("Dipa", Dipa=50)
    for phone in (a, watcher):
        open_link(phone, link_of(outsider))
        expect(phone("#arrived [data-moved=Dipa] .figure")).to_have_text(re.compile(r"\+Rs\s\d{3}"))
        phone.tap("#arrived .dock a")
    outsider.context.close()
    open_book(a)

    # The last night, on a phone that has only now joined: −12 −12 −12 +36.
    open_link(late, link_of(a))
    take_over(late)
    next_evening(late)
    late.play_round("Dipa", Dipa=2)
    accept(a, link_of(late))
    for phone in (b, watcher):
        hand_on(late, phone)
    open_link(watcher, first_link)
    expect_balances([a, b, watcher, late], -12, 0, -12, 24)

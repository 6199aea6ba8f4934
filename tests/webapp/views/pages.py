"""Reads and fills the screens around the round, on a phone with no script."""

from decimal import Decimal


def balances(phone, page="book", currency="Rs"):
    phone.open(phone.table + page)
    rows = phone.page.select(f"[data-balances][data-currency='{currency}'] [data-person]")
    return {
        row["data-person"]: Decimal(row.select_one(".figure").text.replace("−", "-").replace(f"{currency}\xa0", ""))
        for row in rows
    }


def suggested(phone):
    rows = phone.page.select("[data-suggested] [data-payer]")
    return [(row["data-payer"], row["data-payee"], row.select_one("[name=amount]")["value"]) for row in rows]


def mark_paid(phone, payer, page="settle"):
    phone.open(phone.table + page)
    phone.tap(f"[data-payer={payer}] button")


def pay_part(phone, payer, amount, page="settle", **fields):
    phone.open(phone.table + page)
    phone.tap(f"[data-payer={payer}] a")
    return phone.attempt("#payment", amount=amount, **fields)


def rules(phone, **fields):
    phone.open(f"{phone.table}rules")
    phone.tap("#terms", **fields)


def edit_maal(phone, number, name, maal):
    phone.open(f"{phone.table}rounds/{number}")
    phone.tap("#edit")
    phone.type_maal(name, maal)
    phone.score()


def dealer(phone):
    phone.open(phone.table)
    return phone.one("#totals li:has(#dealer)")["data-player"]


def bench(phone):
    phone.open(phone.table)
    return [one["data-waiting"] for one in phone.page.select("#bench [data-waiting]")]


def rename(phone, old, **spellings):
    """`name` or `nepali`."""
    phone.open(f"{phone.table}book/family")
    person = phone.one(f"[data-nepali='{old}']")["name"].removeprefix("nepali-")
    return phone.attempt("#names", **{f"{key}-{person}": value for key, value in spellings.items()})


def post(phone):
    """Its paragraphs, without the heading and the link."""
    phone.open(f"{phone.table}send")
    return [part.splitlines() for part in phone.one("#message").text.replace("\xa0", " ").split("\n\n")[1:-1]]

"""Moves books between devices as files, through the pages."""

import json

from tests.webapp.family import Device
from webapp.book import changes
from webapp.exchange import files


def offer(phone, content, name="book.json"):
    phone.open("/backup")
    return phone.attempt("#import", evening=(name, content))


def take_in(phone, content):
    """Accepts the preview, if there is one."""
    assert offer(phone, content).status_code == 200, phone.refusal
    if phone.has("#accept"):
        phone.tap("#accept")
    phone.table = phone.url
    return phone


def give(phone, device):
    return take_in(phone, files.of_book(device.book))


def export(phone, name="book.json"):
    return phone.client.get(phone.table + name).content


def held_by(phone):
    """A device with all that the phone's book has."""
    device = Device()
    device.book = device.book.plus(map(changes.from_row, json.loads(export(phone))["changes"]))
    return device


def moved(phone, within="main"):
    return {
        one["data-moved"]: " ".join(one.select_one(".figure").text.split())
        for one in phone.page.select(f"{within} [data-moved]")
    }

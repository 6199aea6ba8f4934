"""Words the space used, the backups and the limits."""

from webapp.store.backups import Backup
from webapp.store.limits import LimitReached
from webapp.words import wording
from webapp.words.i18n import _, digits, ngettext


def made(backup: Backup) -> str:
    local = backup.made.astimezone()
    time = f"{wording.day(local.date())}, {digits(f'{local:%H:%M:%S}')}"
    if backup.kind == "replaced":
        return _("{time}, before a restore", time=time)
    return _("{time}, before the upgrade", time=time) if backup.kind == "upgraded" else time


def held(evenings: int, rounds: int) -> str:
    return _("Evenings: {evenings} · Rounds: {rounds}", evenings=evenings, rounds=rounds)


def megabytes(size: int) -> str:
    return f"{digits(f'{size / 10**6:.1f}')}\N{NO-BREAK SPACE}MB"


def photos(count: int, size: int) -> str:
    return ngettext("{n} photo, {size}", "{n} photos, {size}", count, size=megabytes(size))


def restored(backup: Backup | None) -> str:
    if backup is None:
        return _("The damaged file has been set aside. You can start an evening, or import one.")
    return _("The backup of {time} has been restored.", time=made(backup))


def limit(error: LimitReached) -> str:
    if error.what == "tables":
        return _("Not saved: {n} evenings are stored, which is the limit. Remove an old book first.", n=error.most)
    return _(
        "Not saved: {n} photos are stored, which is the limit. Delete old photos, or tap the hand in.", n=error.most
    )

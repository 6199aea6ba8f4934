"""Why an action was not carried out. `webapp.words.actions` has the sentence for each code."""

from webapp.records.log import Logged


class Refused(Exception):
    """Nothing was changed."""

    def __init__(self, code: str, **facts: object) -> None:
        super().__init__(code)
        self.code, self.facts = code, facts


class Outdated(Refused):
    """The page showed something that is no longer so."""


class Forbidden(Refused):
    """This link or this phone may not do that."""


class Missing(Refused):
    """There is no such table, round or player."""


class Overtaken(Exception):
    """A later action changed what this one depends on."""

    def __init__(self, by: Logged, *, same_phone: bool) -> None:
        super().__init__(by.kind)
        self.by, self.same_phone = by, same_phone


class NeedsConsent(Exception):
    """It would move past money. `preview` is what the log would say, as things stood after action `seen`."""

    def __init__(self, preview: Logged, seen: int) -> None:
        super().__init__(preview.kind)
        self.preview, self.seen = preview, seen

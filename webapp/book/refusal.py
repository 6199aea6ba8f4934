"""Why something was not done. `webapp.words` has the sentence for each code."""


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
    """There is no such evening, round or player."""

"""Text that is worded only when it is known who reads it."""

from functools import cache
from typing import Any

import orjson

from alerts.wording.languages import ENGLISH, FOLDER


class Phrase:
    """An entry of the catalogues, with the values for its `{names}`.

    The key is the English text, after "context|" where that alone is ambiguous. What is stored has
    a code such as `reason.cannot_connect` instead, which the English catalogue words too. A value
    may be another phrase, or a tuple, which is listed.
    """

    __slots__ = ("key", "values")

    def __init__(self, key: str, /, **values: Any) -> None:
        self.key, self.values = key, values

    def say(self, language: str, /, **more: Any) -> str:
        given = self.values | more
        shown = {name: worded(value, language) for name, value in given.items()}
        return _pattern(self.key, language).format_map(shown)

    def dumps(self) -> str:
        return orjson.dumps(self, lambda each: {"code": each.key, "values": each.values}).decode()

    def __str__(self) -> str:
        return self.say(ENGLISH)

    def __repr__(self) -> str:
        return self.dumps()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Phrase) and (self.key, self.values) == (other.key, other.values)

    def __hash__(self) -> int:
        return hash(self.key)


def term(topic: str, name: str | None) -> Phrase:
    """What a stored value, such as an outcome or a state, is called. English lists them all."""
    key = f"term.{topic}.{name or 'none'}"
    return Phrase(key) if key in _catalogue(ENGLISH) else verbatim(name or "")


def verbatim(text: str) -> Phrase:
    """What is known in one wording only, such as a library's error."""
    return Phrase("reason.other", text=text)


def load_phrase(stored: str) -> Phrase:
    """The inverse of `Phrase.dumps`."""

    def revive(value: Any) -> Any:
        if isinstance(value, dict):
            # Older Babel would take a string inside the call for a phrase to translate.
            key, values = value["code"], value["values"]
            return Phrase(key, **{k: revive(v) for k, v in values.items()})
        return tuple(map(revive, value)) if isinstance(value, list) else value

    phrase: Phrase = revive(orjson.loads(stored))
    return phrase


def worded(value: Any, language: str) -> Any:
    """A phrase, or a tuple as a list, in this language. Anything else stays as it is."""
    if isinstance(value, Phrase):
        return value.say(language)
    if isinstance(value, tuple):
        comma = Phrase("between items|, ").say(language)
        return comma.join(str(worded(each, language)) for each in value)
    return value


@cache
def _pattern(key: str, language: str) -> str:
    translated = _catalogue(language).get(key) or _catalogue(ENGLISH).get(key)
    return translated or key.rpartition("|")[2]


@cache
def _catalogue(language: str) -> dict[object, str]:
    """Read from the .po files themselves, so that there is no compiled copy to go stale."""
    from babel.messages.pofile import read_po

    entries: dict[object, str] = {}
    for file in sorted((FOLDER / language).glob("*.po")):
        with file.open("rb") as opened:
            entries |= {m.id: str(m.string) for m in read_po(opened) if m.string and not m.fuzzy}
    return entries

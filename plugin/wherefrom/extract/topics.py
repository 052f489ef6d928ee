"""Decides what each sentence of a chunk is about."""

import re

from wherefrom.extract.subjects import Subject
from wherefrom.iris import normal_name
from wherefrom.language import english
from wherefrom.model.text import Chunk

_STRAY_SPACE = re.compile(r"(?<=\w)(?:- | -)(?=\w)")
_DISAMBIGUATION = re.compile(r"(?<=\S) \([^()]*\)$")
_SITE = re.compile(r" (?:\| .*|[-–—] Wikipedia)$")
_NUMBERING = re.compile(
    r"^(?:\d{1,3}(?:\.\d+)+\.? |(?:\d{1,3}|[A-Z]|[IVX]+)[.)] ?"
    r"|(?i:chapter|part|section) \w+ ?[-–—:.] )(?=\w\w)"
)
_WORDS = re.compile(r"\w+(?:['’-]\w+)*")
_BEFORE_PARTICLE = re.compile(r"[^\W是はが为]{1,12}?(?=[是はが为]|位于)")
_STYLED = re.compile(r", | of | the | [IVX]+\b")
_MODAL = re.compile(english.any_of(english.MODALS))
# Headings that any document might have. As topics they would tie unrelated documents together.
_STOCK_HEADING = re.compile(
    "(?i)abstract|background|biography|career|conclusions?|contents|description|discussion|early life"
    "|etymology|external links|general|history|introduction|methods|notes|overview|plot|purpose|references"
    "|results|scope|see also|summary"
)


def spelling(name: str) -> str:
    name = normal_name(name)
    return _STRAY_SPACE.sub("-", name) if "-" in name else name


class Topics:
    """Follows one chunk, sentence by sentence."""

    def __init__(self, chunk: Chunk) -> None:
        self.title = _DISAMBIGUATION.sub("", _SITE.sub("", spelling(chunk.title or "")))
        path = [_NUMBERING.sub("", step) for step in spelling(chunk.heading or "").split(" › ")]
        telling = [step for step in path if step and not _STOCK_HEADING.fullmatch(step)]
        self._section = telling[-1] if telling else self.title or path[-1]
        self.known = {self.title} - {""}
        self._seen: set[str] = set()
        self._last_named = ""
        self._last_subject = ""

    def meet(self, names: list[str]) -> None:
        self._seen.update(names)

    def in_full(self, name: str) -> str:
        """The name that a surname stands for, if this chunk has given exactly one."""
        if " " in name:
            return name
        longer = [other for other in self._seen if other.endswith(" " + name)]
        if len(longer) == 1 and longer[0] in (self.title, self._last_named) and _is_personal(longer[0]):
            return longer[0]
        return name

    def _is_title(self, name: str) -> bool:
        """True of "Ada" under "Ada, Countess of Lovelace", and of an opening "Thomas Alva Edison"."""
        if self.title.startswith(name) and _STYLED.match(self.title, len(name)):
            return True
        short, full = self.title.partition(",")[0].split(), name.split()
        fuller = len(short) > 1 and short[-1] == full[-1] and set(short) <= set(full)
        return fuller and not self._last_subject and _is_personal(name)

    def of(self, text: str, subject: Subject | None, names: list[str]) -> str:
        written = spelling(subject.span.of(text)) if subject else ""
        if subject and subject.named:
            name = self.title if self._is_title(written) else self.in_full(written)
            self._last_named = self._last_subject = name
            return self._last_named
        if subject and not (self._section and _refers_back(text, subject)):
            self._last_subject = written
            return written
        opening = text.partition(" ")[0].lower()
        if opening in ("he", "she", "his", "her") and self._last_named == self._last_subject != "":
            return self._last_named
        if opening in english.PRONOUNS and self.title and self._last_subject == self.title:
            return self.title
        leading = names[0] if names and text.startswith(names[0]) else written
        return self._section or leading or self._last_named or _first_words(text)


def _is_personal(name: str) -> bool:
    """False of "University of York" and "New York", for which "York" does not stand."""
    first, *rest = name.replace(",", " , ").split()
    places = (
        english.ADJECTIVES | english.FUNCTION_WORDS | {"new", "greater", "upper", "lower", "mrs.", "lady"}
    )
    return first.lower() not in places and all(word[0].isupper() for word in rest)


def _refers_back(text: str, subject: Subject) -> bool:
    """True of "The film is..." and "A dam was...", but not of a rule's "The trustee must..."."""
    if text.startswith(("was ", "were ", "had ", "did "), subject.verb):
        return True
    return (
        subject.article == "the" and " " not in subject.span.of(text) and not _MODAL.match(text, subject.verb)
    )


def _first_words(text: str) -> str:
    """A last resort: the first few words that carry meaning."""
    if found := _BEFORE_PARTICLE.match(text):
        return found[0]
    kept: list[str] = []
    for word in _WORDS.findall(text[:200]):
        if re.split("['’]", word)[0].lower() not in english.FUNCTION_WORDS:
            kept.append(word[:24])
        elif kept:
            break
    return " ".join(kept[:3]) or normal_name(text)[:24]

"""Runs one prompt over a chunk, and goes on where a reply was cut."""

import json
from dataclasses import dataclass, field

from pyoxigraph import NamedNode

from wherefrom import iris
from wherefrom.errors import UsageError
from wherefrom.extract.llm.grounding import Passage, Ungrounded
from wherefrom.extract.llm.records import Records, Rejected
from wherefrom.inference.chat.errors import STALLED, ContextError, ReplyError, excerpt
from wherefrom.inference.chat.jsonl import Record
from wherefrom.inference.chat.model import Model, PromptResult, WorkLog
from wherefrom.inference.chat.prompts import Prompt, Request
from wherefrom.model.text import Chunk, Extraction, Fact
from wherefrom.vocab import RDF

_ROOM_FOR_TEXT = 200  # tokens
_TRIES_AT_ONE_SENTENCE = 3


class LlmExtractor:
    def __init__(self, model: Model, prompt: Prompt, records: Records) -> None:
        self.model = model
        self.records = records
        self.name = prompt.id
        self.fingerprint = iris.digest(model.name, prompt.id, prompt.hash, records.fingerprint)
        self._variables = records.variables()
        if (size := self.estimate(Chunk(0, 0, ""))) + _ROOM_FOR_TEXT > model.budget:
            raise UsageError(
                f"the prompt {prompt.id} takes about {size} of the {model.budget} tokens for a prompt; "
                f"{model.client.window.for_longer_prompt}, or give a smaller ontology or schema"
            )

    def estimate(self, chunk: Chunk) -> int:
        """The tokens of the chunk's first prompt."""
        return self.request(chunk, chunk.text, []).tokens

    def extract(self, chunk: Chunk) -> Extraction:
        return _ChunkPass(self, chunk, Passage(chunk)).extraction()

    def request(self, chunk: Chunk, text: str, done: list[Record]) -> Request:
        title = " / ".join(dict.fromkeys(filter(None, (chunk.title, chunk.heading))))
        variables = {"text": text, "title": title, "done": done}
        return self.model.prompts.render(self.name, {**self._variables, **variables})


@dataclass
class _ChunkPass:
    """One extractor's pass over one chunk."""

    extractor: LlmExtractor
    chunk: Chunk
    passage: Passage
    log: WorkLog = field(default_factory=WorkLog)
    facts: dict[object, Fact] = field(default_factory=dict)
    labels: dict[NamedNode, str] = field(default_factory=dict)
    kept: list[tuple[int, Record]] = field(default_factory=list)  # each with the last sentence of its span
    seen: set[str] = field(default_factory=set)
    rejected: int = 0
    ungrounded: int = 0

    def extraction(self) -> Extraction:
        self._read(0, len(self.passage.sentences))
        facts, ontology = tuple(self.facts.values()), self.extractor.records.ontology
        return Extraction(facts, self.labels, self.log.work, self.rejected, self.ungrounded, ontology)

    def _read(self, first: int, end: int) -> None:
        """Reads the sentences from `first` up to `end`. Each turn moves on, or uses up a try."""
        tries = 0
        while first < end:
            known = len(self.kept)
            request = self._request(first, end)
            try:
                if request.tokens > self.extractor.model.budget and end - first > 1:
                    raise ContextError("the chunk does not fit the context")
                result = self.log.run(self.extractor.model, request)
            except ContextError:
                if end - first == 1:
                    raise
                middle = (first + end) // 2
                self._read(first, middle)
                first = middle
                continue
            except ReplyError as error:
                if not self.kept:
                    raise
                # Failing now would lose the records that the earlier replies gave.
                self._stall(first, str(error))
                first, tries = first + 1, 0
                continue
            self._take(result)
            if not result.cut:
                return
            # The last record's sentence may hold more, so the next call starts with it.
            reached = self.kept[-1][0] if len(self.kept) > known else first
            tries = 0 if reached > first else tries + 1
            if len(self.kept) == known or tries == _TRIES_AT_ONE_SENTENCE:
                self._stall(first, "the replies were cut short")
                reached, tries = first + 1, 0
            first = max(first, reached)

    def _stall(self, sentence: int, cause: str) -> None:
        """First, since only so many notes are kept."""
        self.log.dropped.insert(0, f"{STALLED} {sentence + 1}: {cause}")

    def _request(self, first: int, end: int) -> Request:
        sentences = self.passage.sentences
        text = self.chunk.text[sentences[first].start : sentences[end - 1].end]
        done = [record for at, record in self.kept if first <= at < end]
        request = self.extractor.request(self.chunk, text, done)
        fits = request.tokens <= self.extractor.model.budget
        return request if fits else self.extractor.request(self.chunk, text, [])

    def _take(self, result: PromptResult) -> None:
        self.rejected += sum(item.kind == "rejected" for item in result.dropped)
        for record in result.value if isinstance(result.value, list) else [result.value]:
            text = json.dumps(record, ensure_ascii=False)
            if text in self.seen:
                continue
            self.seen.add(text)
            try:
                self._keep(record)
            except (Rejected, Ungrounded) as fault:
                self.rejected += isinstance(fault, Rejected)
                self.ungrounded += isinstance(fault, Ungrounded)
                self.log.dropped.append(f"{excerpt(str(fault))}: {excerpt(text)}")

    def _keep(self, record: object) -> None:
        if not isinstance(record, dict):
            raise Rejected("not a JSON object")
        found = self.extractor.records.read(record, self.passage)
        known = len(self.facts)
        for fact in found.facts:
            # Every record repeats its entities' types, and one span for each is enough.
            self.facts.setdefault((fact.subject, fact.object) if fact.predicate == RDF.type else fact, fact)
        if len(self.facts) > known:
            self.labels |= found.labels
            self.kept.append((self.passage.index(found.facts[0].span.end - 1), record))

"""The extractor that needs no model."""

from pyoxigraph import Literal

from wherefrom import iris
from wherefrom.extract.mentions import mentions
from wherefrom.extract.sentences import sentences
from wherefrom.model.text import Chunk, Extraction, Fact
from wherefrom.vocab import WF


class LocalExtractor:
    name = "local"
    fingerprint = "0"

    def extract(self, chunk: Chunk) -> Extraction:
        facts, labels = [], {}
        for span in sentences(chunk.text):
            text = span.of(chunk.text)
            names = [found.of(text) for found in mentions(text)]
            topic = chunk.title or chunk.heading or (names or text.split())[0]
            labels.update({iris.entity(name): iris.normal_name(name) for name in (topic, *names)})
            subject = iris.entity(topic)
            facts.append(Fact(subject, WF.statement, Literal(text), span))
            facts += [Fact(subject, WF.mentions, e, span) for e in map(iris.entity, names) if e != subject]
        return Extraction(tuple(dict.fromkeys(facts)), labels)

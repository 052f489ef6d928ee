"""An answer made of the selected edges' quotes, in the order of the selection."""

from wherefrom.model.edges import Answer, Question, Retrieval, Selection


def sentences_answer(question: Question, retrieval: Retrieval, selection: Selection) -> Answer:
    said: list[str] = []
    cited, words = [], 0
    for number, chosen in enumerate(selection.edges, 1):
        sentence = chosen.edge.quotes[0] if chosen.edge.quotes else " ".join(chosen.edge.labels) + "."
        words += len(sentence.split())
        if said and words > question.limits.max_words:
            break
        said.append(f"{sentence} [{number}]")
        cited.append(number)
    return Answer(" ".join(said), tuple(cited))

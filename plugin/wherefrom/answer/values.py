"""An answer made of the values that paths through a graph end in."""

from wherefrom.model.edges import Answer, Question, Retrieval, Selection


def values_answer(question: Question, retrieval: Retrieval, selection: Selection) -> Answer:
    numbers = {chosen.edge.triple: number for number, chosen in enumerate(selection.edges, 1)}
    paths = {
        value.label: [numbers[triple] for triple in value.path] for value in retrieval.values_in(selection)
    }
    text = "; ".join(f"{label} {''.join(f'[{number}]' for number in path)}" for label, path in paths.items())
    return Answer(text + ".", tuple(sorted({number for path in paths.values() for number in path})))

import hashlib
import re
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import NamedNode, Triple

from chat_server import Failure, Raw, Reply, frame, jsonl, offered
from wherefrom.answer.citations import Citations
from wherefrom.answer.llm import CUT_SHORT, INCOMPLETE, LlmAnswerer
from wherefrom.inference.chat.knowledge import edge_id
from wherefrom.model.calls import ModelError
from wherefrom.model.chains import Chain
from wherefrom.model.edges import Candidate, Edge, Evidence, Limits, Question, Retrieval, Selected
from wherefrom.select.llm import LlmSelector
from wherefrom.select.picks import selection_of

QUESTION = Question("Which ships?")


def edge(subject, obj="a ship", quote=None, iri=None):
    node = NamedNode(f"urn:test:{iri or subject}")
    evidence = Evidence(None, None, node, node, "Ships", quote=quote)
    return Edge(Triple(node, node, node), (subject, "is", obj), (evidence,))


def retrieved(edges):
    return Retrieval(tuple(Candidate(item, 1.0, "") for item in edges))


def choose(*ids):
    return jsonl(*({"id": name, "reasoning": f"Why {name}"} for name in ids))


SHIPS = [
    edge("Aurora"),
    edge("Vesta", quote="Vesta is a ship unless moored.[2]"),
    edge("Juno", quote="a ship"),
]
IDS = [edge_id(*item.labels) for item in SHIPS]
MANY = [edge(f"Ship{n}", "a long and winding description of a ship " * 5) for n in range(100)]


def test_selected_ids_map_back_to_edges_and_made_up_ones_are_recorded(model, server):
    selection = LlmSelector(model(choose(IDS[1], "deadbeef", IDS[0], IDS[1])))(QUESTION, retrieved(SHIPS))
    assert selection.edges == (Selected(SHIPS[1], f"Why {IDS[1]}"), Selected(SHIPS[0], f"Why {IDS[0]}"))
    assert (selection.work.unknown, len(selection.work.calls)) == (("deadbeef",), 1)
    assert IDS[0] == hashlib.sha256(b"Aurora|is|a ship").hexdigest()[:8]
    assert ["quotes" in item for item in offered(server.requests[0].prompt)] == [False, True, False]


def test_namesakes_get_two_ids(model):
    twins = [edge("Aurora", iri="one"), edge("Aurora", iri="two")]
    llm = model(lambda prompt: choose(offered(prompt)[1]["id"]))
    assert [item.edge for item in LlmSelector(llm)(QUESTION, retrieved(twins)).edges] == [twins[1]]


@pytest.mark.parametrize("shape", [r"[1-9]\d{7}", r"0[1-9]\d{6}", r"[1-9]\d{4}e[01]\d"])
def test_an_id_that_comes_back_as_a_number_is_understood(model, shape):
    name = next(f"S{n}" for n in count() if re.fullmatch(shape, edge_id(f"S{n}", "is", "a ship")))
    reply = f'{{"id": {edge_id(name, "is", "a ship").lstrip("0")}, "reasoning": "r"}}'
    assert LlmSelector(model(reply))(QUESTION, retrieved([*SHIPS, edge(name)])).edges[0].edge == edge(name)


def test_selecting_nothing_is_not_a_failure_but_noise_is(model):
    assert LlmSelector(model("[]"))(QUESTION, retrieved(SHIPS)).edges == ()
    for noise in ("The first one, I think.", choose("deadbeef")):
        with pytest.raises(ModelError) as caught:
            LlmSelector(model(noise))(QUESTION, retrieved(SHIPS))
        assert [call.reply for call in caught.value.work.calls] == [noise]


def first_and_last(prompt):
    return choose(*(item["id"] for item in offered(prompt) if item["s"] in ("Ship0", "Ship99")))


def test_candidates_past_the_context_go_in_batches_that_carry_the_chain(model, server):
    llm = model(first_and_last)
    assert [item.edge for item in LlmSelector(llm)(QUESTION, retrieved(MANY)).edges] == [MANY[0], MANY[99]]
    batches = [[item["s"] for item in offered(request.prompt)] for request in server.requests]
    assert len(batches) > 1 and {batch[0] for batch in batches} == {"Ship0"}
    assert len({name for batch in batches for name in batch}) == 100
    assert all(len(request.prompt) / 4 < llm.budget for request in server.requests)


def test_a_reply_to_a_prompt_that_the_server_cut_is_not_used(model):
    def small_window(prompt):
        return (
            Reply(choose(edge_id(*MANY[5].labels)), prompt_tokens=2048)
            if len(prompt) > 8192
            else first_and_last(prompt)
        )

    selection = LlmSelector(model(small_window, llm_context=32000))(QUESTION, retrieved(MANY))
    assert [item.edge for item in selection.edges] == [MANY[0], MANY[99]]
    assert "read only 2048" in selection.work.dropped[0]


def test_the_edge_limit_holds_and_the_edges_not_offered_are_noted(model):
    llm = model(lambda prompt: choose(*(item["id"] for item in offered(prompt))))
    selection = LlmSelector(llm)(Question("Which?", Limits(edge_limit=4)), retrieved(MANY))
    assert (len(selection.edges), len(selection.work.calls)) == (4, 1)
    assert selection.work.dropped[0].startswith("not offered")


def answering(llm, edges=SHIPS, cut=False):
    chain = Chain(tuple(Selected(each, "") for each in edges), complete=not cut)
    return LlmAnswerer(llm)(QUESTION, retrieved(edges), selection_of([chain]))


def answer(llm, edges=SHIPS, cut=False):
    pieces, stream = [], answering(llm, edges, cut)
    try:
        while True:
            pieces.append(next(stream))
    except StopIteration as end:
        assert "".join(pieces) == end.value.text
        return end.value


@pytest.mark.parametrize("piece", [1, 1000])
@pytest.mark.parametrize(
    ("reply", "text", "unknown"),
    [
        (
            "Aurora sails [0]. Vesta too [9].",
            "Not confirmed: no sentence of the model's is borne out by what it cites.\n"
            "Aurora sails. [unsupported] Vesta too. [unsupported]",
            ("0", "9"),
        ),
        ("Aurora sails. [1] Vesta is moored.[2][7]", "Aurora sails. [1] Vesta is moored.[2]", ("7",)),
        ("All sail [1-3]. Most do [1, 3, and 44].", "All sail [1][2][3]. Most do [1][3].", ("44",)),
        (
            "Dr. Watson owns it [edge 2]. It is red [deadbeef].",
            "Dr. Watson owns it [2]. It is red. [unsupported]",
            ("deadbeef",),
        ),
        ("- Aurora [1]\n- Titan\n\n1. Juno [^3]", "- Aurora [1]\n- Titan [unsupported]\n\n1. Juno [3]", ()),
        ("船です【１】。赤いです［8］。", "船です[1]。赤いです。 [unsupported]", ("8",)),
        ("It sails [[9]9] far [sic] away [1].", "It sails far [sic] away [1].", ("9",)),
        ("<think>Vesta [2]. Or not, really.</think>\nAurora [1].", "Aurora [1].", ()),
        ("Let me think. It could be any of them.\n</think>\nAurora [1].", "Aurora [1].", ()),
    ],
)
def test_only_real_citations_are_shown_and_other_sentences_are_marked(model, reply, text, unknown, piece):
    result = answer(model(Reply(reply, piece=piece)))
    assert (result.text, result.work.unknown) == (text, unknown)
    assert len(result.unsupported) == text.count("[unsupported]")
    assert set(result.cited) == set(map(int, re.findall(r"\[(\d)\]", text)))


@given(
    st.lists(
        st.sampled_from([*"[[]]0129,-. \n", "It sails", ". The next one ", "[1]", "[9]", "٩"]), max_size=25
    )
)
def test_no_stream_ever_shows_a_false_citation(pieces):
    check = Citations(edges=2)
    shown = "".join(map(check.feed, pieces)) + check.close()
    assert shown == check.text
    assert set(map(int, re.findall(r"\[(\d+)\]", shown))) == set(check.cited) <= {1, 2}


def test_a_long_list_of_ids_that_is_never_closed_ends():
    check = Citations(edges=2)
    assert check.feed("It sails [" + "12345678, " * 60 + "and so on.") + check.close()


def test_a_checked_sentence_is_shown_before_the_reply_ends(model, server):
    def blocks():
        yield frame({"content": "Aurora sails [1]. Vesta is moored in the"})
        server.closing.wait(20)

    assert next(answering(model(Raw(blocks())))) == "Aurora sails [1]."


def test_synthesis_sees_quotes_but_not_their_footnote_marks(model, server):
    answer(model("Yes [2]."))
    assert offered(server.requests[0].prompt)[1]["text"].endswith(" Vesta is a ship unless moored.(2)")


def test_an_incomplete_list_says_so_and_is_not_counted(model):
    reply = "There are three ships [1][2][3]. Aurora is a ship [1]. That makes 3 [3]."
    assert answer(model(reply), cut=True).text == f"Aurora is a ship [1]. {INCOMPLETE}"
    assert answer(model(reply)).text == reply


def test_an_edge_that_did_not_fit_cannot_be_cited(model):
    result = answer(model(Failure(400, "context length exceeded"), "Ships [1][100]."), MANY)
    assert (result.text, result.work.unknown) == (f"Ships [1]. {INCOMPLETE}", ("100",))


def test_an_answer_cut_at_the_token_limit_says_so(model):
    text = answer(model(Reply("Aurora sails [1]. Vesta [2", "length"))).text
    assert text == f"Aurora sails [1]. Vesta [unsupported] {CUT_SHORT}"


@pytest.mark.parametrize(
    "step", ["", "[1]", "<think>Aurora [1]. And so on and on", Reply("Aurora [1].", None)]
)
def test_a_reply_with_no_whole_answer_fails_with_its_call(model, step):
    with pytest.raises(ModelError) as caught:
        answer(model(step))
    assert len(caught.value.work.calls) == 1

"""How a step did its work, as quads: the method, and every model call with its prompt and reply."""

from collections.abc import Iterable

from pyoxigraph import NamedNode, Quad

from wherefrom import iris
from wherefrom.model.calls import Method, ModelCall, Work, total
from wherefrom.store.describe import Description, describe
from wherefrom.vocab import PROV, RDF, RDFS, TG, WF


def work_quads(step: NamedNode, work: Work, graph: NamedNode, content: NamedNode) -> list[Quad]:
    calls = {iris.minted("call", step, position): call for position, call in enumerate(work.calls, 1)}
    quads = describe(
        graph,
        step,
        (WF.method, work.method),
        (WF.modelCall, list(calls)),
        (TG.llmModel, list({call.model for call in work.calls if call.model})),
        (TG.inToken, total(call.in_token for call in work.calls)),
        (TG.outToken, total(call.out_token for call in work.calls)),
        (WF.unknownReference, list(set(work.unknown))),
    )
    quads += describe(content, step, (WF.dropped, list(set(work.dropped))))
    for position, (node, call) in enumerate(calls.items(), 1):
        quads += describe(
            graph,
            node,
            (RDF.type, [WF.ModelCall, PROV.Activity]),
            (WF.position, position),
            (WF.promptId, call.prompt_id),
            (WF.promptHash, call.prompt_hash),
            (TG.llmModel, call.model),
            (TG.inToken, call.in_token),
            (TG.outToken, call.out_token),
            (WF.finishReason, call.finish_reason),
        )
        texts = (WF.systemText, call.system), (WF.promptText, call.prompt), (WF.replyText, call.reply)
        quads += describe(content, node, *texts)
    return quads + method_quads(step, work.methods, graph)


def method_quads(step: NamedNode, methods: Iterable[Method], graph: NamedNode) -> list[Quad]:
    """A model has one node, which all traces share, and each one's seal covers."""
    quads = []
    for method in methods:
        node = iris.minted("model", method.kind, method.model, method.digest)
        quads += describe(graph, step, (WF.usedModel, node))
        quads += describe(
            graph,
            node,
            (RDF.type, WF.Model),
            (RDFS.label, method.model),
            (WF.modelKind, method.kind),
            (WF.modelDigest, method.digest),
        )
    return quads


def read_methods(found: Description, *steps: NamedNode) -> tuple[Method, ...]:
    nodes = (node for step in steps for node in found.all(step, WF.usedModel))
    terms = WF.modelKind, RDFS.label, WF.modelDigest
    return tuple(sorted({Method(*(found.one(node, term).value for term in terms)) for node in nodes}))


def read_work(found: Description, step: NamedNode) -> Work:
    calls = (
        ModelCall(
            prompt_id=found.text(node, WF.promptId) or "",
            prompt_hash=found.text(node, WF.promptHash) or "",
            system=found.text(node, WF.systemText) or "",
            prompt=found.text(node, WF.promptText) or "",
            reply=found.text(node, WF.replyText) or "",
            model=found.text(node, TG.llmModel),
            in_token=found.number(node, TG.inToken),
            out_token=found.number(node, TG.outToken),
            finish_reason=found.text(node, WF.finishReason),
        )
        for node in found.ordered(step, WF.modelCall, by=WF.position)
    )
    return Work(
        method=found.text(step, WF.method) or "local",
        calls=tuple(calls),
        dropped=tuple(literal.value for literal in found.all(step, WF.dropped)),
        unknown=tuple(literal.value for literal in found.all(step, WF.unknownReference)),
        methods=read_methods(found, step),
    )

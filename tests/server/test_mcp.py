"""MCP, through the SDK's own client."""

import asyncio
import os
import sys

import httpx2
import pytest
import requests
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from live_server import serving
from support import all_quads
from wherefrom import Wherefrom
from wherefrom.api.protocol import QueryLimits
from wherefrom.mcp import create_server

QUESTION = "Who approves every change to the Purchasing Policy?"
QUOTE = "The Audit Committee approves every change to the Purchasing Policy."
TOOLS = {"ask", "explain", "why_not", "read_passage", "schema", "queries", "query", "sparql"}


def call(server, tool, mode="auto", **arguments):
    async def talk():
        async with Client(server, mode=mode) as client:
            return await client.call_tool(tool, arguments)

    return asyncio.run(talk())


@pytest.fixture
def use(url):
    def use(tool, **arguments):
        result = call(f"{url}/mcp", tool, **arguments)
        assert not result.is_error, result.content
        return result.structured_content

    return use


def quoted(answer):
    return {source["quote"]: edge["number"] for edge in answer["edges"] for source in edge["sources"]}


def test_a_desktop_client_asks_over_standard_input_and_output(filled):
    command = StdioServerParameters(
        command=sys.executable,
        args=["-m", "wherefrom", "mcp", "--store", filled.store.name],
        env=dict(os.environ),
    )

    async def talk():
        async with Client(command) as client:
            tools = (await client.list_tools()).tools
            counted = await client.call_tool("sparql", {"query": "ASK { ?s a tg:Chunk }"})
            return tools, counted, await client.call_tool("ask", {"question": QUESTION})

    tools, counted, result = asyncio.run(talk())
    assert {tool.name for tool in tools} == TOOLS
    assert all(tool.description and tool.output_schema for tool in tools)
    answer = result.structured_content
    assert (
        answer["status"] == "answered" and QUOTE in quoted(answer) and counted.structured_content["boolean"]
    )
    assert filled.explain(answer["session"]).answer == answer["answer"]


def test_an_answer_is_explained_read_in_its_passage_and_queried(use):
    answer = use("ask", question=QUESTION, mode="legacy")
    session = answer["session"]
    explained = use("explain", session=session)
    assert explained.items() >= answer.items() and explained["seal"] and explained["problems"] == []
    passage = use("read_passage", session=session, edge=quoted(answer)[QUOTE])
    assert passage["quote"] == QUOTE and "go to the Board" in passage["after"]
    assert use("why_not", session=session, fact="Zebras sell Tulips")["verdict"] == "never extracted"
    assert "answer-sources" in [query["name"] for query in use("queries")["queries"]]
    assert any(
        QUOTE in row for row in use("query", name="answer-sources", parameters={"session": session})["rows"]
    )


def test_explain_says_what_has_become_of_a_source(tmp_path, write):
    with Wherefrom(tmp_path / "store", embedder="none") as app:
        app.ingest(write("policy.md", QUOTE))
        session = app.ask(QUESTION).session
        app.ingest(write("policy.md", "Nothing is left."))
        found = call(create_server(app, QueryLimits()), "explain", session=session).structured_content
    assert found["stale"] and "revised" in found["edges"][0]["sources"][0]["change"]


def test_a_question_that_the_sources_do_not_settle_says_so(use):
    answer = use("ask", question="Which composer wrote the opera Fidelio?")
    assert answer["status"] in ("uncertain", "no-evidence") and answer["values"] == []


def test_the_schema_is_enough_to_write_a_query(use):
    schema = use("schema")
    lies_on = next(term for term in schema["predicates"] if term["iri"].endswith("liesOn"))
    graphs = " ".join(
        f"FROM <{graph['iri']}>" for graph in schema["graphs"] if graph["source"] == "graph.trig"
    )
    found = use("sparql", query=f"SELECT ?sea {graphs} {{ ?port <{lies_on['iri']}> ?sea }}")
    assert (found["columns"], found["rows"], lies_on["count"]) == (["sea"], [[lies_on["example"]]], 1)


def test_a_long_result_says_that_it_is_cut(use):
    found = use("sparql", query="CONSTRUCT { [] tg:n ?n } { VALUES ?n { 1 2 3 } }", max_rows=2)
    assert (len(found["rows"]), found["total"], found["complete"]) == (2, 3, False)


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("sparql", {"query": "DROP ALL"}, "DROP is refused"),
        ("sparql", {"query": "ASK { SERVICE <urn:example:elsewhere> {} }"}, "SERVICE is refused"),
        ("forget", {"target": "policy.md"}, "Unknown tool"),
        ("ask", {"question": " "}, "the question is empty"),
        ("ask", {"question": "Who?", "as_of": "soon"}, "not a time"),
        ("explain", {"session": "latest"}, "latest"),
    ],
)
def test_a_bad_call_is_told_its_cause_and_changes_nothing(filled, url, tool, arguments, cause):
    before = all_quads(filled)
    result = call(f"{url}/mcp", tool, **arguments)
    assert result.is_error and cause in result.content[0].text and all_quads(filled) == before


def test_over_http_it_has_the_servers_guards(filled):
    listing = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    token = {"authorization": "Bearer secret"}

    async def talk(url):
        async with (
            httpx2.AsyncClient(headers=token) as http,
            Client(streamable_http_client(url, http_client=http)) as client,
        ):
            return {tool.name for tool in (await client.list_tools()).tools}

    with Wherefrom(filled.store.name, serve_token="secret") as app, serving(app) as url:
        assert asyncio.run(talk(f"{url}/mcp")) == TOOLS
        for headers, status in (
            ({}, 401),
            (token | {"origin": "https://other.example"}, 403),
            (token | {"host": "rebound.example"}, 403),
        ):
            assert requests.post(f"{url}/mcp", json=listing, headers=headers).status_code == status
        assert requests.get(f"{url}/mcp").status_code == 401

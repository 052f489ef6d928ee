"""What the report tells an auditor of its sources."""

import hashlib

import pyoxigraph
from auditing import opened, quoting, recorded, statements
from lxml import html

from support import run, tamper


def test_one_report_holds_several_sessions_and_tells_sources_with_one_title_apart(tmp_path, write):
    draft = write("2024/draft.md", "# Rates\n\nA van costs 70 cents.")
    with opened(tmp_path / "store") as app:
        app.ingest([draft, other := write("2025/rates.md", "# Rates\n\nA bicycle costs 20 cents.")])
        app.ingest(final := draft.rename(draft.with_name("final.md")))
        traces = [recorded(app, f"What of a {what}?", statements(app, what)) for what in ("van", "bicycle")]
    flags = [part for trace in traces for part in ("--session", trace.session)]
    assert run("export", tmp_path / "r.html", "--report", *flags, store=tmp_path / "store").returncode == 0

    page = html.fromstring((tmp_path / "r.html").read_bytes())
    assert page.xpath("//mark/text()") == ["A van costs 70 cents.", "A bicycle costs 20 cents."]
    assert page.xpath("//article/p/code/text()") == [str(final), str(other)]
    for path, about in zip((final, other), page.xpath("//dl[dt='Read from']"), strict=True):
        assert about.xpath("dd/code/text()")[:2] == [str(path), hashlib.sha256(path.read_bytes()).hexdigest()]
    ids = page.xpath("//@id")
    assert len(ids) == len(set(ids)) and {link[1:] for link in page.xpath("//@href")} <= set(ids)


def test_the_report_does_not_vouch_for_a_quote_whose_surroundings_were_forged(write):
    app = opened(pyoxigraph.Store())
    app.ingest(write("a.txt", "A van costs 70 cents. This is not in force."))
    trace = quoting(app, "van")
    text = "GRAPH ?g { ?chunk tg:content ?text }"
    forged = 'BIND(REPLACE(?text, "is not in", "is now in") AS ?new)'
    tamper(
        app, f"DELETE {{ {text} }} INSERT {{ {text.replace('?text', '?new')} }} WHERE {{ {text} {forged} }}"
    )
    assert "Verification failed" in app.report(trace.session) and app.seal(trace.session)["problems"]

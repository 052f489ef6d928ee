import pytest
from reading import document, paragraphs, sections


def test_the_main_text_is_read_without_the_furniture(tmp_path):
    page = """<title>Pumps | Acme</title><header><a href=/>Acme</a></header><nav>Home</nav>
    <div class=cookie-banner>We use cookies</div><div class="layout with-sidebar"><h1>Pumps</h1>
    <p>A <b>pump</b> moves 10<sup>3</sup> litres<sup><a href="#n1">1</a></sup>
    an hour.<sup>[citation needed]</sup><script>track()</script></p><p hidden>Old.</p>
    <h2>Care<a class=headerlink href="#care">¶</a></h2><ul><li>Oil it<ul><li>weekly</ul></ul>
    <aside>Never run it dry.</aside><div class=sidebar><a href=a>More</a></div></div>
    <footer>© Acme</footer>"""
    assert document(tmp_path, "a.html", page).title == "Pumps"
    assert sections(tmp_path, "a.html", page) == [
        (None, "A pump moves 10³ litres an hour."),
        ("Care", "• Oil it\n\n  • weekly\n\nNever run it dry."),
    ]


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("Just words", ["Just words"]),
        ("<form><div class=menu>Soup costs 5.</div></form>", ["Soup costs 5."]),
        ("<body><p>One.</p></body></html><p>Two.", ["One.", "Two."]),
        ("<main>Hi.</main><article>The real text.</article>", ["Hi.", "The real text."]),
        ("<dl><dt>Draught<dd>The depth of a ship.</dl>", ["Draught: The depth of a ship."]),
        ("North Quay<br>Port Alder", ["North Quay", "Port Alder"]),
        ("<table><tr><td><h2>News</h2><p>One.<p>Two.<td>Three.</table>", ["One.", "Two.", "Three."]),
        pytest.param("<font>x " * 500, [" ".join("x" * 500)], id="unclosed"),
    ],
)
def test_a_plain_page_loses_nothing(tmp_path, page, expected):
    assert paragraphs(tmp_path, "a.HTM", page) == expected


@pytest.mark.parametrize(
    ("declared", "saved", "text"),
    [("windows-1251", "cp1251", "Москва"), ("iso-8859-1", "cp1252", "“€5”"), ("utf-16", "utf-8", "Café")],
)
def test_the_declared_charset_counts_as_in_a_browser(tmp_path, declared, saved, text):
    assert paragraphs(tmp_path, "a.html", f'<meta charset="{declared}"><p>{text}'.encode(saved)) == [text]

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from wherefrom.errors import InputError
from wherefrom.ingest.rdf_files import RdfFile

XML = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="urn:e:">\n{}\n</rdf:RDF>'
ABOUT = '<rdf:Description rdf:about="urn:a"><e:p>{}</e:p></rdf:Description>'
VALUE = "Café\n€5"
FILES = {
    "a.TTL": f'# A note\n<urn:a> <urn:e:p> """{VALUE}""" . # another\n',
    "a.nt": '# A note\n<urn:a> <urn:e:p> "Café\\n€5" .\n',
    "a.rdf": '\n<?xml version="1.0" encoding="UTF-16"?>\n' + XML.format(ABOUT.format(VALUE)),
    "a.owl": 'BASE <http://example.org/>\n<a> <p> "Café\\n€5" .',
    "a.jsonld": json.dumps({"@id": "urn:a", "urn:e:p": VALUE}, indent=1, ensure_ascii=False),
}


def objects(folder, name, content):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    file = RdfFile(path)
    file.check(NamedNode("urn:document"))
    return [quad.object for quad in file.quads()]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_rdf_reads_the_same_however_it_was_saved(tmp_path, name, encoding, newline):
    assert objects(tmp_path, name, FILES[name].replace("\n", newline).encode(encoding)) == [Literal(VALUE)]


@pytest.mark.parametrize("label", ["ISO-8859-1", "windows-1252"])
def test_rdf_xml_is_read_in_the_encoding_that_it_declares(tmp_path, label):
    text = f"<?xml version='1.0' encoding='{label}'?><!DOCTYPE rdf:RDF [<!ENTITY v '{VALUE}'>]>"
    text += XML.format(ABOUT.format("&v;"))
    assert objects(tmp_path, "a.rdf", text.encode("cp1252")) == [Literal(VALUE)]


ENTITIES = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(7))
REFUSED = {
    "cut short": ("a.rdf", XML.format(ABOUT.format("x")).removesuffix("</rdf:RDF>"), "Premature end.*line 3"),
    "entities": (
        "a.rdf",
        f'<!DOCTYPE r [<!ENTITY a0 "ha">{ENTITIES}]>' + XML.format(ABOUT.format("&a7;")),
        "entities unpack",
    ),
    "external entity": (
        "a.rdf",
        '<!DOCTYPE r [<!ENTITY v SYSTEM "a.rdf">]>' + XML.format(ABOUT.format("&v;")),
        "Entity 'v' not defined",
    ),
    "no mark": ("a.ttl", "<a> <p> 1 .".encode("utf-16-le"), "UTF-16 with no byte-order mark"),
    "OWL/XML": (
        "a.owl",
        '<Ontology xmlns="http://www.w3.org/2002/07/owl#"><Declaration/></Ontology>',
        "save it as Turtle",
    ),
    "functional": ("a.owl", "Prefix(:=<urn:e:>)\nOntology()", "save it as Turtle"),
    "deep terms": ("a.ttl", "<a> <p> " + "<<( <a> <p> " * 201 + "1" + " )>> # c\n" * 201 + ".", "nested"),
    "deep JSON": ("a.jsonld", '{"urn:p": ' * 201 + "1" + "}" * 201, "nested"),
    "deep XML": ("a.rdf", XML.format("<e:A><e:p>" * 300 + "</e:p></e:A>" * 300), "nested"),
}


@pytest.mark.parametrize(("name", "content", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        objects(tmp_path, name, content)


@given(
    extension=st.sampled_from(["ttl", "nt", "rdf", "jsonld"]),
    pieces=st.lists(st.sampled_from([*'"\\<&#\né東', "[" * 300, "]]>", " )>>"]), max_size=12),
)
def test_no_literal_is_taken_for_syntax(tmp_path_factory, extension, pieces):
    value = Literal(f"a{''.join(pieces)}z")
    triple = Triple(NamedNode("urn:a"), NamedNode("http://example.org/p"), value)
    content = serialize([triple], format=RdfFormat.from_extension(extension))
    assert objects(tmp_path_factory.getbasetemp(), f"any.{extension}", content) == [value]

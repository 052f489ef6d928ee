# How is a model's extraction added to chunks that are already current?
{% from "macros.rq" import assert_facts, data %}
{% if quads %}
INSERT DATA { {{ data(quads) }} } ;
{% endif %}
{{ assert_facts(g, [subgraph]) }} ;
INSERT DATA { GRAPH {{ g.provenance }} { {% for chunk in chunks %}{{ subgraph }} prov:wasDerivedFrom {{ chunk }} . {% endfor %} } } ;
DELETE WHERE { GRAPH {{ g.provenance }} { {{ failure }} ?p ?o } }

# How is a model's extraction added to chunks that are already current, and sealed?
{% from "macros.rq" import assert_facts, data %}
{% if quads %}
INSERT DATA { {{ data(quads) }} } ;
{% endif %}
{{ assert_facts(g, [subgraph]) }} ;
INSERT DATA { GRAPH {{ g.provenance }} { {% for chunk in chunks %}{{ subgraph }} prov:wasDerivedFrom {{ chunk }} . {% endfor %} } } ;
DELETE WHERE { GRAPH {{ g.provenance }} { {{ failure }} ?p ?o } }
{% if sealing.quads %}
{% with quads = sealing.quads, old_heads = sealing.old_heads %}
; {% include "seal/append.ru" %}
{% endwith %}
{% endif %}

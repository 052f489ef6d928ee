# How is a model's extraction added to chunks that are already current, and sealed?
{# A server may stop after any step. So an earlier try is cleared first, and the link comes with its seal. #}
{% from "macros.rq" import assert_facts, data %}
{% if quads %}
{% with subgraphs = [subgraph] %}
{% include "ingest/clear-subgraphs.ru" %}

{% endwith %}
; INSERT DATA { {{ data(quads) }} } ;
{% endif %}
{{ assert_facts(g, [subgraph]) }} ;
INSERT DATA {
  GRAPH {{ g.provenance }} { {% for chunk in chunks %}{{ subgraph }} prov:wasDerivedFrom {{ chunk }} . {% endfor %} }
  {{ data(sealing.quads) }}
} ;
{% if sealing.old_heads %}
DELETE DATA { {{ data(sealing.old_heads) }} } ;
{% endif %}
DELETE WHERE { GRAPH {{ g.provenance }} { {{ failure }} ?p ?o } }

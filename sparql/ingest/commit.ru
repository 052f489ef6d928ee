# How do staged versions become current and sealed, and the ones they replace stop being so?
{# Not every server runs a request as one transaction. It may stop after any step, or run them all again. #}
{% from "macros.rq" import assert_facts, data, revise, withdraw_facts %}
{% if embedder %}
INSERT DATA { GRAPH {{ meta }} { {{ g.collection }} tg:embeddingModel {{ embedder }} } } ;
{% endif %}
{% if incoming %}
INSERT DATA { {{ data(headers) }} } ;
{% endif %}
{% if incoming or outgoing %}
{% if outgoing %}
DELETE { GRAPH {{ g.provenance }} {
  {% for version, document in outgoing %}
  {{ document }} wf:currentVersion {{ version }} .
  {% endfor %}
} }
{% endif %}
INSERT { GRAPH {{ g.provenance }} {
  {% for version, document in incoming %}
  {{ version }} prov:generatedAtTime {{ now }} . {{ document }} wf:currentVersion {{ version }} .
  {% endfor %}
  {% for version, document in outgoing %}
  {{ version }} prov:invalidatedAtTime {{ now }} .
  {% endfor %}
} } WHERE { BIND(1 AS ?once) } ;
{% endif %}
{{ revise(g, token) }}
{% if facts %}
; INSERT DATA { GRAPH {{ g.facts }} {
  {% for fact in facts %}
  {{ fact }} .
  {% endfor %}
} }
{% elif facts is none and current %}
; {{ assert_facts(g, versions=current) }}
{% endif %}
{% if superseded %}
; {{ withdraw_facts(g, superseded) }}
{% endif %}
{% if sealing.quads %}
{% with quads = sealing.quads, old_heads = sealing.old_heads %}
; {% include "seal/append.ru" %}

{% endwith %}
{% endif %}
{% if finish %}
; {% include "ingest/finish.ru" %}
{% endif %}

# How do staged versions become current, and the ones they replace stop being so?
{% from "macros.rq" import assert_facts, data, revise, withdraw_facts %}
{% if subgraphs %}
{{ assert_facts(g, subgraphs) }} ;
{% endif %}
{% if embedder %}
INSERT DATA { GRAPH {{ meta }} { {{ g.collection }} tg:embeddingModel {{ embedder }} } } ;
{% endif %}
{% if versions %}
INSERT DATA { {{ data(headers) }} } ;
INSERT { GRAPH {{ g.provenance }} { ?version prov:generatedAtTime {{ now }} } } WHERE {
  VALUES ?version { {{ versions }} }
  FILTER NOT EXISTS { GRAPH {{ g.provenance }} { ?version prov:generatedAtTime ?earlier } }
} ;
DELETE { GRAPH {{ g.provenance }} { ?version wf:pendingFor ?document ; wf:pendingSince ?since ; wf:job ?job } } WHERE {
  VALUES ?version { {{ versions }} }
  GRAPH {{ g.provenance }} { ?version wf:pendingFor ?document ; wf:pendingSince ?since ; wf:job ?job }
} ;
{% endif %}
{% if outgoing %}
DELETE { GRAPH {{ g.provenance }} { ?document wf:currentVersion ?version } }
INSERT { GRAPH {{ g.provenance }} { ?version prov:invalidatedAtTime {{ now }} } } WHERE {
  VALUES ?version { {{ outgoing }} }
  GRAPH {{ g.provenance }} { ?document wf:currentVersion ?version }
} ;
{{ withdraw_facts(g, outgoing) }} ;
{% endif %}
{% for graph in outgoing_graphs %}
DROP SILENT GRAPH {{ graph }} ;
{% endfor %}
{{ revise(g, token) }}

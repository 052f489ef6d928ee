# How are old failures cleared, and new ones recorded?
{% from "macros.rq" import data %}
{% if cleared %}
DELETE { GRAPH {{ g.provenance }} { ?failure ?p ?o } } WHERE {
  VALUES ?failure { {{ cleared }} }
  GRAPH {{ g.provenance }} { ?failure ?p ?o }
}{% if quads %} ;{% endif %}
{% endif %}
{% if quads %}
INSERT DATA { {{ data(quads) }} }
{% endif %}

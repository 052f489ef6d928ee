# How are some nodes of a trace emptied, some of its values replaced, and the result sealed?
{% from "macros.rq" import data %}
{% for graph, cuts in cuts.items() %}
DELETE { GRAPH {{ graph }} { ?node ?p ?o } } WHERE { GRAPH {{ graph }} { VALUES (?node ?p) { {{ cuts }} } ?node ?p ?o } } ;
{% endfor %}
{% for graph, nodes in emptied.items() %}
DELETE { GRAPH {{ graph }} { ?node ?p ?o } } WHERE { GRAPH {{ graph }} { VALUES ?node { {{ nodes }} } ?node ?p ?o } } ;
{% endfor %}
INSERT DATA { {{ data(quads) }} }
{% if old_heads %}
; DELETE DATA { {{ data(old_heads) }} }
{% endif %}

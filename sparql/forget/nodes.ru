# How is all that these graphs say about these nodes removed?
{% for graph in graphs %}
DELETE { GRAPH {{ graph }} { ?node ?p ?o } } WHERE { GRAPH {{ graph }} { VALUES ?node { {{ nodes }} } ?node ?p ?o } }
{% if not loop.last %};{% endif %}
{% endfor %}

# How is it noted for which revision the links were made? A graph with no link left says nothing of itself.
DELETE { GRAPH {{ g.links }} { {{ g.links }} ?p ?o } }
WHERE {
  GRAPH {{ g.links }} { {{ g.links }} ?p ?o }
  FILTER NOT EXISTS { GRAPH {{ g.links }} { ?entity skos:exactMatch ?node } }
} ;
DELETE WHERE { GRAPH {{ meta }} { {{ g.collection }} wf:linkedRevision ?earlier } }
{% if revision %}
; INSERT DATA { GRAPH {{ meta }} { {{ g.collection }} wf:linkedRevision {{ revision }} } }
{% endif %}

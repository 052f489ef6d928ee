# How are some of these loaded versions' triples removed, on the way to removing them all?
{% if evidence %}
DELETE { GRAPH {{ g.provenance }} { ?subgraph tg:contains ?evidence . ?evidence ?p ?o } } WHERE {
  SELECT ?subgraph ?evidence ?p ?o WHERE {
    GRAPH {{ g.provenance }} {
      VALUES ?version { {{ versions }} }
      ?subgraph wf:inVersion ?version ; tg:contains ?evidence .
      ?evidence ?p ?o .
    }
  }
  LIMIT {{ count }}
} ;
{% endif %}
DELETE { GRAPH ?facts { ?s ?p ?o } } WHERE {
  SELECT ?facts ?s ?p ?o WHERE {
    GRAPH {{ g.provenance }} { VALUES ?version { {{ versions }} } ?subgraph wf:inVersion ?version ; wf:factGraph ?facts }
    GRAPH ?facts { ?s ?p ?o }
  }
  LIMIT {{ count }}
}

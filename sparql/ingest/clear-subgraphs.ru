# How is the evidence of these subgraphs removed, so that it can be extracted afresh?
DELETE { GRAPH {{ g.provenance }} { ?subgraph tg:contains ?evidence . ?evidence ?p ?o } } WHERE {
  GRAPH {{ g.provenance }} {
    VALUES ?subgraph { {{ subgraphs }} }
    ?subgraph tg:contains ?evidence .
    OPTIONAL { ?evidence ?p ?o }
  }
}

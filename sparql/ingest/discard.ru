# How is all that was staged for a version removed? Leaves first, so that it can be run again if cut short.
{% macro own_subgraph() %}
  { ?subgraph wf:inVersion {{ version }} ; wf:factGraph ?factGraph }
  UNION {
    ?chunk wf:inVersion {{ version }} .
    ?subgraph prov:wasDerivedFrom ?chunk .
    FILTER NOT EXISTS { ?subgraph prov:wasDerivedFrom ?other . ?other wf:inVersion ?in FILTER(?in != {{ version }}) }
  }
{% endmacro %}
{% for graph in graphs %}
DROP SILENT GRAPH {{ graph }} ;
{% endfor %}
DELETE { GRAPH {{ g.provenance }} { ?node ?p ?o } } WHERE {
  GRAPH {{ g.provenance }} {
    { SELECT DISTINCT ?subgraph WHERE { {{ own_subgraph() }} } }
    ?subgraph tg:contains|prov:wasGeneratedBy ?node .
    ?node ?p ?o
  }
} ;
DELETE { GRAPH {{ g.provenance }} { ?subgraph ?p ?o } } WHERE {
  GRAPH {{ g.provenance }} { { SELECT DISTINCT ?subgraph WHERE { {{ own_subgraph() }} } } ?subgraph ?p ?o }
} ;
DELETE { GRAPH {{ g.provenance }} { ?user ?p ?chunk } } WHERE {
  GRAPH {{ g.provenance }} { ?chunk wf:inVersion {{ version }} . ?user ?p ?chunk }
} ;
DELETE { GRAPH ?graph { ?node ?p ?o } } WHERE {
  GRAPH {{ g.provenance }} { ?node wf:inVersion|prov:wasDerivedFrom {{ version }} }
  GRAPH ?graph { ?node ?p ?o }
  FILTER(?graph IN ({{ g.provenance }}, {{ g.content }}, {{ g.index }}))
}
{% if keep_description is undefined %}
; DELETE WHERE { GRAPH {{ g.content }} { {{ version }} ?p ?o } } ;
DELETE WHERE { GRAPH {{ g.provenance }} { {{ version }} ?p ?o } }
{% endif %}

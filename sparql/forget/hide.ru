# How are versions put out of every question's reach, and marked so that a rerun of `forget` finds them?
{% from "macros.rq" import revise, withdraw_facts %}
INSERT { GRAPH {{ g.provenance }} { ?version wf:erasing ?document } } WHERE {
  GRAPH {{ g.provenance }} { VALUES ?version { {{ versions }} } ?version prov:specializationOf ?document }
} ;
DELETE { GRAPH {{ g.provenance }} { ?document wf:currentVersion ?version . ?version prov:specializationOf ?document } } WHERE {
  GRAPH {{ g.provenance }} { VALUES ?version { {{ versions }} } ?version wf:erasing ?document }
} ;
{{ withdraw_facts(g, versions) }} ;
{{ revise(g, token) }}

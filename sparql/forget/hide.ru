# How are versions put out of every question's reach, and marked so that a rerun of `forget` finds them?
{% from "macros.rq" import revise, withdraw_facts %}
INSERT { GRAPH {{ g.provenance }} { ?version wf:erasing ?document } } WHERE {
  GRAPH {{ g.provenance }} { VALUES ?version { {{ versions }} } ?version prov:specializationOf ?document }
} ;
DELETE { GRAPH {{ g.provenance }} { ?document wf:currentVersion ?version . ?version prov:specializationOf ?document } } WHERE {
  GRAPH {{ g.provenance }} { VALUES ?version { {{ versions }} } ?version wf:erasing ?document }
} ;
DELETE { GRAPH {{ g.provenance }} { ?failure wf:unreadRevisionOf ?version } } WHERE {
  GRAPH {{ g.provenance }} { VALUES ?version { {{ versions }} } ?failure wf:unreadRevisionOf ?version }
} ;
{{ withdraw_facts(g, versions) }} ;
{{ revise(g, token) }}

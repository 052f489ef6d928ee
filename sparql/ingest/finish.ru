# How does a commit end? The replaced files' graphs go, and last of all the marks.
{% for graph in graphs %}
DROP SILENT GRAPH {{ graph }} ;
{% endfor %}
DELETE { GRAPH {{ g.provenance }} { ?version wf:pendingFor ?document ; wf:pendingSince ?since ; wf:job ?job } } WHERE {
  VALUES ?version { {{ current }} {{ superseded }} }
  GRAPH {{ g.provenance }} { ?version wf:pendingFor ?document ; wf:pendingSince ?since ; wf:job ?job }
}

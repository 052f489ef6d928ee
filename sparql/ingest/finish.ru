# How does a commit end? The replaced files' graphs go, and last of all the marks.
{% from "macros.rq" import marks %}
{% for graph in graphs %}
DROP SILENT GRAPH {{ graph }} ;
{% endfor %}
DELETE { {{ marks(g) }} } WHERE {
  VALUES ?version { {{ current }} {{ superseded }} }
  {{ marks(g) }}
}

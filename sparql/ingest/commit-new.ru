# How do staged versions that replace none become current and sealed, where a request is one transaction?
{# As commit.ru, but no step after the first reads the store, so Oxigraph need not index what it is writing. #}
{% from "macros.rq" import marks %}
DELETE {
  GRAPH {{ meta }} { {{ g.collection }} wf:revision ?old }
  {{ marks(g) }}
} WHERE {
  { GRAPH {{ meta }} { {{ g.collection }} wf:revision ?old } }
  UNION { VALUES ?version { {{ current }} } {{ marks(g) }} }
} ;
INSERT DATA {
  GRAPH {{ meta }} {
    {{ g.collection }} a wf:Collection ; rdfs:label {{ g.name }} ; wf:revision {{ token }} .
    {% if embedder %}{{ g.collection }} tg:embeddingModel {{ embedder }} .{% endif %}

  }
  GRAPH {{ g.provenance }} {
    {% for version, document in incoming %}
    {{ version }} prov:generatedAtTime {{ now }} . {{ document }} wf:currentVersion {{ version }} .
    {% endfor %}
  }
  {{ headers }}
  GRAPH {{ g.facts }} {
    {% for fact in facts %}
    {{ fact }} .
    {% endfor %}
  }
} ;
{% with quads = sealing.quads, old_heads = sealing.old_heads %}
{% include "seal/append.ru" %}
{% endwith %}

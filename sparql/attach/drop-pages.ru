# How is the label index of an attached version removed?
DELETE { GRAPH {{ g.index }} { ?page wf:labelPage ?content } GRAPH {{ g.provenance }} { ?page wf:inVersion {{ version }} } }
WHERE {
  GRAPH {{ g.provenance }} { ?page wf:inVersion {{ version }} }
  GRAPH {{ g.index }} { ?page wf:labelPage ?content }
}

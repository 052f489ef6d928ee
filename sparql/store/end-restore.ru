# How does a restored store become usable?
DELETE WHERE { GRAPH {{ meta }} { <urn:wherefrom:store> wf:pendingSince ?since } } ;
INSERT DATA { GRAPH {{ meta }} { <urn:wherefrom:store> wf:formatVersion {{ format }} } }

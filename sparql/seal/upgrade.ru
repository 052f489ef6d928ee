# How is a store marked as being in a newer format? The new number goes in first, since the highest counts.
INSERT DATA { GRAPH {{ meta }} { <urn:wherefrom:store> wf:formatVersion {{ new }} } } ;
DELETE DATA { GRAPH {{ meta }} { <urn:wherefrom:store> wf:formatVersion {{ old }} } }

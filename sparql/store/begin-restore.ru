# How is a store marked as half restored?
INSERT { GRAPH {{ meta }} { <urn:wherefrom:store> wf:pendingSince ?now } } WHERE { BIND(NOW() AS ?now) }

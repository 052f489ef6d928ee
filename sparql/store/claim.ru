# How is the lock claimed, or a claim renewed? Earlier times stay, so that the claim is never absent.
INSERT { GRAPH {{ server }} { {{ claim }} wf:pendingSince ?now } } WHERE { BIND(NOW() AS ?now) }

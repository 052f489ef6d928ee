# How are claims on the lock given up?
DELETE { GRAPH {{ server }} { ?claim wf:pendingSince ?since } } WHERE {
  VALUES ?claim { {{ claims }} }
  GRAPH {{ server }} { ?claim wf:pendingSince ?since }
}

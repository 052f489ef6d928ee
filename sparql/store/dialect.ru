# How is a remote store's dialect recorded?
INSERT DATA { GRAPH {{ server }} { {% for note in notes %}<urn:wherefrom:store> wf:dialect {{ note }} . {% endfor %} } }

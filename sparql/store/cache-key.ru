# How is the key of the indexes recorded, or else deleted?
{% if key %}
INSERT DATA { GRAPH {{ server }} { <urn:wherefrom:store> wf:cacheKey {{ key }} } }
{% else %}
DELETE WHERE { GRAPH {{ server }} { <urn:wherefrom:store> wf:cacheKey ?key } }
{% endif %}

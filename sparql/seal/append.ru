# How are quads written together with their seal, which becomes the head?
{% from "macros.rq" import data %}
INSERT DATA { {{ data(quads) }} }
{% if old_heads %}
; DELETE DATA { {{ data(old_heads) }} }
{% endif %}

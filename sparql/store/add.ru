# How are quads written to a remote store?
{% from "macros.rq" import data %}
INSERT DATA { {{ data(quads) }} }

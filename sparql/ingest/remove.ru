# How are these quads removed?
{% from "macros.rq" import data %}
DELETE DATA { {{ data(quads) }} }

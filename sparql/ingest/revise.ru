# How is every process told that its caches of this collection are out of date?
{% from "macros.rq" import revise %}
{{ revise(g, token) }}

# How is a trace redacted and sealed again? Not every store makes one transaction of it, hence the journal.
{% from "macros.rq" import data %}
{% if journal %}
INSERT DATA { GRAPH {{ meta }} { {{ session }} wf:pendingRedaction {{ journal }} } } ;
{% endif %}
{% if new %}
INSERT DATA { {{ data(new) }} }{% if old or last %} ;{% endif %}
{% endif %}
{% if old %}
DELETE DATA { {{ data(old) }} }{% if last %} ;{% endif %}
{% endif %}
{% if last %}
DELETE WHERE { GRAPH {{ meta }} { {{ session }} wf:pendingRedaction ?journal } }
{% endif %}

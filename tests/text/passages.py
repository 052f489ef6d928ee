"""Small invented corpora, and ways to ask them."""

import json

from wherefrom.model.edges import Limits, Question

COMPANIES = {
    "Kite Ferry": "The Kite Ferry is a passenger boat. It was built by Orrin Yards in 1998.",
    "Orrin Yards": "Orrin Yards is a shipbuilder. It is owned by Maro Holdings.",
    "Maro Holdings": "Maro Holdings is an investment firm. Its head office is in Velden Quay.",
    "Velden Quay": "Velden Quay is a port town. The town has a population of 41,200.",
    "Tern Ferry": "The Tern Ferry is a car boat. It was built by Halse Marine in 2004.",
    "Halse Marine": "Halse Marine is a shipbuilder. It was founded in 1871 and is owned by Dunmore Capital.",
    "Dunmore Capital": "Dunmore Capital is a pension fund. Its head office is in Ashby Cross.",
    "Ashby Cross": "Ashby Cross is a market town. The town has a population of 9,800.",
    "Café Zoë": "Café Zoë is a bakery that opened in 2011. Its flour comes from the Łąka Mill.",
    "Laka Mill": "Laka Mill grinds rye. It stands on the River Senn.",
    "Harbour Safety Board": "The Harbour Safety Board inspects vessels. It sits in Corran Hall.",
    "Gull Barge": "The Gull Barge carries gravel. It was detained by the HSB in 2020.",
    "Linden, Northshire": "Linden is a village in Northshire. Its church was consecrated in 1410.",
    "Linden, Southshire": "Linden is a village in Southshire. Its church was consecrated in 1822.",
    "Pike Brewery": "Pike Brewery makes stout. It is based in Linden, Southshire.",
}
POLICY = """# Staff handbook

## Leave

Employees receive 25 days of annual leave. Unused days expire at the end of March.
Employees may carry over five days. However, this does not apply during probation.

## Equipment

Laptops are replaced every four years. A lost laptop must be reported to the service desk.
Monitors stay in the office. Phones are issued only to field staff.

## Travel

Flights must be booked in economy class. Hotel stays are reimbursed up to 140 euros a night.
A claim is valid only if it includes:

- the original receipt

- the name of the approver

## Support

The service desk is open from 7 am to 6 pm on weekdays. Visitors sign in at reception.
"""


def write_lines(path, texts, *, titled=True):
    lines = (
        {"id": iri(title), "text": text} | ({"title": title} if titled else {})
        for title, text in texts.items()
    )
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
    return path


def iri(title):
    return "urn:test:" + title.replace(" ", "_")


def retrieve(app, text, **limits):
    return app.pipeline("default").retrieve(Question(text, Limits(**limits)))


def answer(app, text, **limits):
    """The text of an answer that must be confirmed."""
    trace = app.ask(text, **limits)
    assert trace.status == "answered", (trace.confidence, trace.answer)
    return trace.answer


def shown(app, text, **limits):
    """The text, confirmed or not."""
    return app.ask(text, **limits).answer

import re
from urllib.parse import urlencode

from playwright.sync_api import expect

from chat_server import jsonl, offered

NARROW = {"width": 360, "height": 740}
FILTERS = "The filters at Heron Creek Works are supplied by Norrel Membranes."
FACTORY = "Norrel Membranes makes its filters at a factory in Trondheim."
QUESTION = "Who supplies the filters at Heron Creek Works?"
# The emoji are two units each in JavaScript, and one code point in the store.
SECTION = f"Signs 🚰🚰🚰 mark the gate. {FILTERS} Operators wash them every 48 hours."
HANDBOOK = f"# Handbook\n\nThe utility runs two sites.\n\n## Heron Creek Works\n\n{SECTION}\n"
REVIEW = f"# Review\n\n{FACTORY} The contract ends in 2029.\n"


def choosing(*texts, reasoning="It names the supplier."):
    """A scripted model's selection: for each text, the first edge whose own quote has it."""

    def reply(prompt):
        edges = offered(prompt)
        chosen = [
            next(edge for edge in edges if text in str([edge["o"], edge.get("quotes")])) for text in texts
        ]
        return jsonl(*({"id": edge["id"], "reasoning": reasoning} for edge in chosen))

    return reply


class Visit:
    """One tab on one server, and all that it requested or complained of."""

    def __init__(self, page, url):
        self.page, self.url = page, url
        self.requests, self.errors = [], []
        self.expected_statuses = set()  # Chromium logs each refusal as an error
        self.inspector = page.get_by_role("region", name="Edge and source")
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._logged)

    def _logged(self, message):
        status = re.match(r"Failed to load resource: .* status of (\d+)", message.text)
        if message.type == "error" and not (status and int(status[1]) in self.expected_statuses):
            self.errors.append(message.text)

    def open(self, path="", **parameters):
        self.page.goto(f"{self.url}/#/{path}?{urlencode(parameters)}")
        return self.page

    def open_trace(self, trace):
        self.open(f"trace/{trace.iris.uuid}")
        expect(self.page).to_have_title(re.compile(str(trace.iris.uuid)[:8]))
        return self.page

    @property
    def session(self):
        """That of the trace which is shown."""
        return re.search(r"#/trace/([\w-]+)", self.page.url)[1]

    def run_query(self, query):
        self.page.get_by_role("textbox", name="SPARQL query").fill(query)
        self.page.keyboard.press("Control+Enter")

    def ask(self, question):
        self.page.get_by_role("textbox", name="Question").fill(question)
        self.page.keyboard.press("Enter")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def download(self, name):
        with self.page.expect_download() as saving:
            self.button(name).click()
        return saving.value.path().read_text(encoding="utf-8-sig")

    def overflow(self):
        """The pixels by which the page is wider than its window, once all of it has loaded."""
        expect(self.page.locator(".waiting, [aria-busy=true]")).to_have_count(0)
        return self.page.evaluate(
            "document.documentElement.scrollWidth - document.documentElement.clientWidth"
        )

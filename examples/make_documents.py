"""Writes the example's PDF and DOCX. It needs the `test` extra: python examples/make_documents.py"""

from datetime import datetime
from pathlib import Path

import docx
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate

FOLDER = Path(__file__).parent / "documents"

REVIEW_TITLE = "Supplier Review 2025"
REVIEW_PAGES = [
    {
        "Purpose": "This review covers the four suppliers on which Alder Vale Water depends most. The "
        "Procurement Office prepares it every year for the Audit Committee. A critical supplier is a "
        "company whose failure would stop a treatment works within thirty days.",
        "Method": "Each supplier was scored on delivery, quality and financial strength. The scores draw "
        "on purchase orders, inspection reports and one site visit. A supplier that scores below 60 points "
        "is placed on the watch list and is reviewed again after six months.",
        "Summary": "Three of the four suppliers met every target. Spending with critical suppliers rose "
        "by 6% to 4.2 million pounds, mostly because chemicals cost more.",
    },
    {
        "Pumps": "Corvane Hydraulics scored 88 points and delivered every order on time. Its contract runs "
        "until March 2029 and includes a yearly overhaul of each pump.",
        "Filtration": "Norrel Membranes manufactures all of its products at a single factory in Trondheim. "
        "The company scored 57 points, because two deliveries arrived more than a month late. The "
        "Procurement Office has placed Norrel Membranes on the watch list and is seeking a second source.",
    },
    {
        "Chemicals": "Tessaly Chemicals ships sodium hypochlorite from its depot in Runcorn. The company "
        "scored 81 points. It holds six weeks of stock for Alder Vale Water under the Reserve Agreement.",
        "Instruments": "Quillon Instruments calibrates its sensors at a laboratory in Delft. The company "
        "scored 92 points, the best result of the year.",
        "Next steps": "The Audit Committee will consider this review on 12 November 2025. No contract "
        "with a supplier on the watch list may be renewed before that meeting.",
    },
]

POLICY_TITLE = "Purchasing Policy"
POLICY = {
    "Scope": "This policy applies to all employees and contractors of Alder Vale Water. The Procurement "
    "Office maintains the policy, and the Audit Committee approves every change to it.",
    "Gifts": "Contractors may not accept gifts from a supplier unless the Compliance Officer has approved "
    "the gift in writing. Every gift must be entered in the Gift Register within five working days.",
    "Emergency orders": "An emergency order is a purchase that is needed within 24 hours to keep water safe "
    "to drink. The Duty Manager may place an emergency order without quotations.",
    "Approval limits": "The value of an order decides who must approve it.",
}
APPROVAL_LIMITS = [
    ("Order", "Value", "Approver", "Quotations needed"),
    ("Minor order", "up to £5,000", "Site Manager", "1"),
    ("Standard order", "£5,001 to £50,000", "Head of Procurement", "3"),
    ("Major order", "over £50,000", "Finance Director", "5"),
]


def write_review(path):
    def running_text(canvas, document):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(78, A4[1] - 45, f"Alder Vale Water | {REVIEW_TITLE} | For internal use")
        canvas.drawCentredString(A4[0] / 2, 40, f"Page {document.page} of {len(REVIEW_PAGES)}")

    styles = getSampleStyleSheet()
    story = [Paragraph(REVIEW_TITLE, styles["Title"])]
    for page in REVIEW_PAGES:
        for heading, text in page.items():
            story += [Paragraph(heading, styles["Heading2"]), Paragraph(text, styles["BodyText"])]
        story.append(PageBreak())
    template = SimpleDocTemplate(
        str(path), pagesize=A4, title=REVIEW_TITLE, author="Alder Vale Water", invariant=True
    )
    template.build(story, onFirstPage=running_text, onLaterPages=running_text)


def write_policy(path):
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = POLICY_TITLE, "Alder Vale Water", ""
    properties.created = properties.modified = datetime(2025, 1, 6)
    document.add_heading(POLICY_TITLE, 0)
    for heading, text in POLICY.items():
        document.add_heading(heading, 1)
        document.add_paragraph(text)
    table = document.add_table(0, len(APPROVAL_LIMITS[0]), "Light Grid Accent 1")
    for row in APPROVAL_LIMITS:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    document.save(path)


if __name__ == "__main__":
    write_review(FOLDER / "supplier-review.pdf")
    write_policy(FOLDER / "purchasing-policy.docx")

import struct
from email.message import EmailMessage
from pathlib import Path

import compressed_rtf
import pytest
from compound import compound_file
from reading import cause, results, sections

SHEET = (Path(__file__).parent / "samples/budget.xlsx").read_bytes()
ANA = "From Ana Núñez <ana@example.org>, 2025-03-04"
QUOTED = f"{ANA} › quoted from an earlier message"
BO, CY = f"{QUOTED} › On 3 March, Bo wrote", f"{QUOTED} › On 2 March, Cy wrote"


def mail(text="It is free.", sender="Ana Núñez <ana@example.org>"):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, "bo@example.org", "Fees"
    message["Date"] = "Tue, 04 Mar 2025 09:05:00 +0000"
    message.set_content(text, charset="iso-8859-1", cte="quoted-printable")
    return message


def eml():
    message = mail("It costs 4560.")
    message.add_alternative("<p>It costs <s>45</s>60.<img src='https://example.org/a.png'>", subtype="html")
    message.get_payload(1).add_related(b"logo", "image", "png", cid="<logo>")
    message.add_attachment(SHEET, "application", "octet-stream", filename="budget.xlsx")
    message.add_attachment(b"PK", "application", "zip", filename="old.zip")
    message.add_attachment(mail(sender="Cy <cy@example.org>"))
    return message.as_bytes()


def outlook(header, texts, more):
    sent = struct.pack("<HH4xQ", 0x40, 0x39, 133_855_527_000_000_000)
    streams = {f"__substg1.0_{tag:04X}001F": text.encode("utf-16-le") for tag, text in texts.items()}
    return {"__properties_version1.0": bytes(header) + sent, **streams, **more}


SENDER = {0x0C1A: "Ana Núñez", 0x0C1F: "/O=HARBOUR/CN=ANA", 0x5D01: "ana@example.org", 0x0037: "Fees"}


def msg():
    inner = outlook(24, {0x0C1A: "Cy", 0x5D01: "cy@example.org", 0x1000: "It is free."}, {})
    attached = {
        "budget.xlsx": {"__substg1.0_37010102": SHEET},
        "old.zip": {"__substg1.0_37010102": b"PK"},
        "Fees": {"__substg1.0_3701000D": inner},
    }
    more = {
        f"__attach_version1.0_#{number:08}": outlook(8, {0x3707: name}, data)
        for number, (name, data) in enumerate(attached.items())
    }
    more["__substg1.0_10130102"] = b"<p>It costs <s>45</s>60."
    return compound_file(outlook(32, SENDER | {0x0E04: "bo@example.org", 0x1000: "It costs 4560."}, more))


@pytest.mark.parametrize(("name", "make"), [("a.eml", eml), ("a.msg", msg)])
def test_a_message_and_its_attachments_are_named_by_sender_and_date(tmp_path, name, make):
    found, *notes = results(tmp_path, name, make())
    parts = [(part.heading, part.text) for part in found.parts]
    assert found.title == "Fees"
    assert parts[:2] == [
        (
            ANA,
            "From: Ana Núñez <ana@example.org>; To: bo@example.org; "
            "Date: 2025-03-04 09:05 +0000; Subject: Fees",
        ),
        (ANA, "It costs 60."),
    ]
    assert (f"{ANA} › attachment budget.xlsx › Budget › row 14", "Berth B-1 — Fee: 60") in parts
    assert parts[-1] == (f"{ANA} › attachment Fees › From Cy <cy@example.org>, 2025-03-04", "It is free.")
    assert len(notes) == 3 and all(note.skipped for note in notes)
    assert "in the attachment budget.xlsx, the hidden" in notes[0].cause and "old.zip" in notes[2].cause


def test_outlooks_own_rich_text_is_read(tmp_path):
    body = {"__substg1.0_10090102": compressed_rtf.compress(rb"{\rtf1 It costs {\strike 45}60.\par}")}
    assert sections(tmp_path, "a.msg", compound_file(outlook(32, SENDER, body)))[1] == (ANA, "It costs 60.")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("> Is it £5?\nNo, £6.", [(QUOTED, "Is it £5?"), (ANA, "No, £6.")]),
        (
            "No.\n\nFrom: Bo\nSent: 3 May 2024\n\nIt is £5.",
            [(ANA, "No."), (f"{QUOTED} › From Bo, 3 May 2024", "From: Bo\n\nSent: 3 May 2024\n\nIt is £5.")],
        ),
        (
            "No.\n\nOn 3 March, Bo wrote:\n> So?\n>\n> Bo\n>\n> On 2 March, Cy wrote:\n>> It is £5.\n> Why?",
            [(ANA, "No."), (BO, "So?\n\nBo"), (CY, "It is £5."), (BO, "Why?")],
        ),
        (
            "No.\n\nOn 3 March, Bo wrote:\n\nSure?\n\nOn 2 March, Cy wrote:\n\nIt is £5.",
            [(ANA, "No."), (BO, "Sure?"), (CY, "It is £5.")],
        ),
    ],
)
def test_what_a_sender_quotes_is_not_put_in_their_mouth(tmp_path, text, expected):
    assert sections(tmp_path, "a.eml", mail(text).as_bytes())[1:] == expected


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.eml", b"From: a@example.org\nContent-Type: application/pkcs7-mime\n\nx", "encrypted"),
        ("a.eml", eml()[:3000], "cut short"),
        ("a.eml", b"Just words.", "not a message"),
        ("a.eml", b"From: a@example.org\nContent-Type: message/rfc822\n\n" * 50, "nested"),
        ("a.msg", msg()[:3000], "cut short"),
        ("a.msg", compound_file({"Other": b"x"}), "not an Outlook message"),
    ],
    ids=["encrypted", "cut", "other", "deep", "cut msg", "other msg"],
)
def test_an_unreadable_message_is_named_with_its_cause(tmp_path, name, content, expected):
    assert expected in cause(tmp_path, name, content)

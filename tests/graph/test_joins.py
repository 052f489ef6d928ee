"""Columns that refer to the rows of a table."""

import pytest
from clinic_tables import EXPECTED, TABLES
from graph_support import retrieved

from support import all_quads
from wherefrom.store.describe import now


@pytest.fixture
def clinic(app, write):
    assert not app.load([write(name, text) for name, text in TABLES.items()]).failures
    return app


def joins(app):
    found = app.retriever("default").graph.joins(app.collection().state())
    return {(each.heading, each.table) for each in found}


def test_questions_cross_the_tables_though_some_cells_are_spelt_otherwise_or_match_nothing(clinic):
    assert {question: retrieved(clinic, question) for question in EXPECTED} == EXPECTED


def test_an_answer_cites_both_cells_and_tells_of_the_join(clinic):
    trace = clinic.ask("What is the town of the client of Biscuit?")
    chains = {item.source_chain for chosen in trace.edges for item in chosen.edge.evidence}
    assert chains == {"row 2 → Patients.csv", "row 2 → Clients.csv"}
    assert "“ClientID” is joined to the “ClientID” of each client, but for 1 of its values" in trace.reading
    assert [row[0].value for row in clinic.sparql(trace.query)] == ["Leeds"]
    assert not clinic.verify().problems


def test_load_tells_of_each_join(app, write, caplog):
    app.load([write(name, text) for name, text in TABLES.items()])
    assert "“Patient ID” is joined to the “PatientID” of each patient\n" in caplog.text


def test_a_join_follows_revisions_and_erasures(clinic, write, tmp_path):
    question = "What is the town of the client of Milo?"
    first, then = clinic.ask(question), now()
    header, *rows = TABLES["Clients.csv"].replace("York", "Bath").splitlines()
    clinic.load(write("Clients.csv", "\n".join([header, *reversed(rows)])))
    assert clinic.ask(question).values == ("Bath",)
    assert clinic.ask(question, as_of=then).values == first.values == ("York",)
    assert [each.session for each in clinic.sessions(stale=True)].count(first.session) == 1
    clinic.forget(tmp_path / "Clients.csv")
    assert retrieved(clinic, question) == [] and joins(clinic) == {("Patient ID", "patient")}


def test_the_odd_values_that_a_query_lists_are_erased_with_their_table(clinic, tmp_path):
    assert "C99" in clinic.ask("Which clients have no patients?").query
    clinic.forget(tmp_path / "Patients.csv")
    assert "C99" not in str(all_quads(clinic)) and not clinic.verify().problems


def test_a_small_table_is_joined_to_a_large_one(app, write, monkeypatch):
    monkeypatch.setattr("wherefrom.retrieve.graph.loaded._LARGE", 40)
    for name, text in TABLES.items():
        app.load(write(name, text))
    assert joins(app) == {("Patient ID", "patient"), ("ClientID", "client")}


def test_a_table_may_refer_to_itself(app, write):
    rows = "id,name,manager_id,store_id\n1,Ada Finch,,2\n2,Bo Tanaka,1,1\n3,Cy Fox,2,1\n"
    app.load(write("staff.csv", rows))
    assert joins(app) == {("manager_id", "staff")}
    assert retrieved(app, "Who is the manager of Cy Fox?") == ["Bo Tanaka"]


@pytest.mark.parametrize(
    ("orders", "other"),
    [
        ("id,Item\n1,Rope\n2,Tar\n3,Oar", "id,Name,Quantity,Orders,Sort Order\n1,Ann,2,3,1\n2,Bob,1,2,2"),
        ("Order,Town\nA-1,Leeds\nA-2,York", "Name,Town\nAnn,Leeds\nBob,York\nCy,York"),
        ("Order,Town\nA-1,Leeds\nA-2,York", "Order,Town\nA-1,Hull\nA-2,Bath"),
        (
            "Order No,Item\n" + "\n".join(f"{number},Rope" for number in range(20_000, 24_000, 50)),
            "Name,Salary\nAnn,21000\nBob,23500\nCy,21000",
        ),
        ("Year,Budget\n2021,5\n2022,6", "Grant,Year\nAlpha,2021\nBeta,2022\nGamma,2022"),
        ("Agent ID,Name\n1,Ann\n2,Bob\n3,Cy", "Name,Age\nDi,1\nEd,3\nFlo,3"),
        ("Contractor ID,Name\n1,Acme\n2,Bolt", "Invoice,contract_id\nI-1,1\nI-2,1\nI-3,2"),
        ("Order No,Customer ID\nO-1,C1\nO-2,C2\nO-3,C2", "Complaint No,Customer ID\nK-7,C1\nK-8,C2"),
        ("Product ID,Price\nP001,3\nP002,4", "Project ID,Budget\nP001,100\nP002,200"),
        ("Invoice No,Amount\nI-1,10\nI-2,20", "Invoice No,Amount,Note\nI-1,11,late\nI-2,21,paid"),
        ("order_id,customer_id,item\n1,,Rope\n2,1,Tar\n3,2,Oar\n4,1,Net", "Name,Town\nAnn,Hull\nBo,Ely"),
    ],
)
def test_values_that_meet_by_chance_make_no_join(app, write, orders, other):
    app.load([write("orders.csv", orders), write("other.csv", other)])
    assert not joins(app)


def test_keys_that_differ_only_in_case_stay_apart(app, write):
    app.load(write("accounts.csv", "Account ID,Name\n001aB,Acme Ltd\n001Ab,Bolt Ltd"))
    app.load(write("deals.csv", "Deal ID,Account ID,Amount\nD1,001aB,5\nD2,001Ab,7\nD3,001aB,1"))
    assert retrieved(app, "What is the total amount of the deals of Acme Ltd?") == ["6"]


def test_rows_are_called_by_their_names_and_a_letter_by_its_word(clinic):
    assert retrieved(clinic, "Which clients are in Leeds?") == ["Ada Finch", "Cy Fox"]
    assert retrieved(clinic, "Which patients are female dogs?") == ["Biscuit"]


def test_a_value_that_several_rows_refer_to_is_not_added_up_once(app, write):
    app.load(write("types.csv", "Type Code,Base Fee\nADD,850\nROF,180"))
    app.load(write("permits.csv", "Permit No,Type Code,Ward\nP-1,ROF,East\nP-2,ROF,East\nP-3,ADD,West"))
    assert retrieved(app, "Add up the base fees for all the permits in East") in ([], ["360"])


@pytest.mark.parametrize(("key", "other"), [("1", "-1"), ("1-12", "11-2")])
def test_a_sign_or_a_hyphen_between_digits_tells_two_keys_apart(app, write, key, other):
    app.load(write("staff.csv", f"staff_id,Name\n{key},Ada Finch\n2,Bo Tanaka"))
    app.load(write("shifts.csv", f"staff_id,Hours\n{key},2\n{key},1\n2,3\n2,3\n{other},50"))
    assert retrieved(app, "What are the total hours of Ada Finch?") == ["3"]


def test_a_question_must_say_which_of_two_ways_to_a_table_it_means(app, write):
    app.load(write("ports.csv", "Port Code,Port,Draft\nVLC,Valencia,16\nANR,Antwerp,17\nRTM,Rotterdam,20"))
    rows = "V-1,VLC,ANR,Cement\nV-2,RTM,VLC,Steel\nV-3,ANR,RTM,Grain"
    app.load(write("voyages.csv", f"Voyage No,From Port,To Port,Cargo\n{rows}"))
    assert retrieved(app, "What is the from port of V-2?") == ["Rotterdam"]
    assert retrieved(app, "cargo from Valencia to Antwerp") in ([], ["Cement"])
    assert retrieved(app, "draft at the port V-1 leaves from") in ([], ["16"])

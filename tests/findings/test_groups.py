import pytest
from hypothesis import given
from hypothesis import strategies as st

from dedup.findings.arrangement import arrange, subset, with_chosen_keepers
from dedup.findings.differences import difference
from dedup.findings.keepers import Preferences, keeper_ranks
from dedup.findings.resemblance import resemblance
from dedup.model.documents import Document, Traits
from dedup.model.findings import Findings, Pair, Scan
from dedup.model.relations import Relation
from dedup.model.roles import REMOVALS, Advice
from dedup.sources.areas import Area
from dedup.visibility import Audience

DAY = 86_400
TEXT = "Staff book through the portal. They may claim 12 days. Every receipt is kept."


def document(name, **fields):
    defaults = {"format": name.rpartition(".")[2], "digest": name, "text_hash": name, "modified": 1e9, "words": 100}
    return Document(size=1000, name=f"/home/share/{name}", source="/home/share", **defaults | fields)


def findings_of(documents, pairs=None, earlier=None, master=(), restricted=(), **preferences):
    for id, it in enumerate(documents, 1):
        it.id = it.id or id
    pairs = [Pair(0, 1, Relation.IDENTICAL, 1.0)] if pairs is None else pairs
    masters, is_hidden = [Area([it]) for it in master], Audience(Area(restricted), None).hides()
    ranks = keeper_ranks(documents, range(len(documents)), Preferences(masters, is_hidden=is_hidden, **preferences))
    return arrange(Findings(Scan([], 0, "", {}, "", 0.95, 0.9), documents, pairs, ranks), earlier)


NEWER = {"modified": 2e9}


@pytest.mark.parametrize(
    "loser, keeper, reason",
    [
        (document("a.docx", **NEWER), document("Master/Old/a draft.pdf"), "master folder"),
        (document("x.zip!/a.docx", member="a.docx", **NEWER), document("b.pdf"), "not inside an archive"),
        (document("Archive/a.docx", **NEWER), document("b.pdf"), "archive, personal"),
        (document("Users/kim/a.docx", **NEWER), document("b.pdf"), "archive, personal"),
        (document("PolicyDraft.docx", **NEWER), document("b.pdf"), "final"),
        (document("Entwürfe/a.docx", **NEWER), document("b.pdf"), "final"),
        (document("出張規程draft.docx", **NEWER), document("b.pdf"), "final"),
        (document("a - Copy.docx", **NEWER), document("b.pdf"), "final"),
        (document("a (2).docx", **NEWER), document("b.pdf"), "final"),
        (document("a.docx", **NEWER), document("a_FINAL.docx"), "final"),
        (document("a.docx"), document("Gold copyright drafting.docx", **NEWER), "newest"),
        (document("a.docx", dated=1e9, **NEWER), document("b.docx", dated=1.5e9), "newest"),
        (document("a.docx"), document("IT/Desktop Support/Old Town backup.docx", **NEWER), "newest"),
        (document("a.docx"), document("People/Personal Development/Backup policy.docx", **NEWER), "newest"),
        (document("Old versions/a.docx", **NEWER), document("b.pdf"), "archive, personal"),
        (document("Policy OLD v2.docx", **NEWER), document("b.pdf"), "archive, personal"),
        (document("Copy of a.docx", **NEWER), document("b.pdf"), "final"),
        (document("Board/a.docx", **NEWER), document("Staff/b.pdf"), "restricted"),
        (document("a.pdf", words=200, **NEWER), document("b.docx"), "editable"),
        (document("a.txt", **NEWER), document("b.xls"), "editable"),
        (document("a.xlsx", **NEWER), document("b.xlsx", traits=Traits(formulas="1")), "formulas"),
        (document("a.docx", **NEWER), document("Official/b.docx"), "official"),
        (document("a.docx"), document("b.docx", words=101), "fullest"),
        (document("a long name.docx"), document("b.docx"), "shortest name"),
    ],
)
def test_the_keeper_and_why(loser, keeper, reason):
    (group,) = findings_of([loser, keeper], master=["/home/share/Master"], restricted=["/home/share/Board"]).groups
    assert group.keeper == 1 and reason in group.reason


@pytest.mark.parametrize(
    "challenger, keeper",
    [
        (document("b.docx", text_hash="a.docx", **NEWER), 0),
        (document("b.docx", modified=1e9 + DAY / 2, words=200), 0),
        (document("b.docx", modified=1e9 + 2 * DAY), 1),
        (document("b final.docx"), 1),
    ],
)
def test_only_a_clearly_better_candidate_replaces_the_keeper(challenger, keeper):
    pairs = None if challenger.text_hash == "a.docx" else [Pair(0, 1, Relation.DUPLICATE, 0.97)]
    assert findings_of([document("a.docx"), challenger], pairs, incumbents={1}).groups[0].keeper == keeper


@pytest.mark.parametrize(
    "copy, text, advice",
    [
        (document("b.docx", digest="Travel.docx"), TEXT, Advice.REMOVE),
        (document("b.docx"), TEXT, Advice.ARCHIVE),
        (document("b.docx", traits=Traits(signature=True)), TEXT, Advice.CHECK),
        (document("b.docx", traits=Traits(pictures="other")), TEXT, Advice.CHECK),
        (document("b.pdf"), TEXT, Advice.KEEP_BOTH),
        (document("Travel draft.docx", modified=3e9), TEXT.replace("12", "15"), Advice.DRAFT),
        (document("Travel draft.docx"), TEXT.replace("12", "15"), Advice.CHECK),
        (document("Old/b.docx"), TEXT.replace("may", "may not"), Advice.CHECK),
        (document("Old/Travel.docx"), TEXT.replace("may", "may not"), Advice.ARCHIVE),
        (document("Old/Travel.docx", traits=Traits(signature=True)), f"{TEXT} Ask when in doubt.", Advice.KEEP_BOTH),
        (document("Old/Travel.docx", dated=3e9), f"{TEXT} Ask when in doubt.", Advice.ARCHIVE),
        (document("b.docx"), TEXT.removesuffix(" Every receipt is kept."), Advice.CHECK),
        (document("x/Travel.docx"), f"{TEXT} Never pay in cash.", Advice.ARCHIVE),
        (document("Travel copy.docx", modified=3e9), f"{TEXT} Ask when in doubt.", Advice.MERGE),
    ],
)
def test_advice(copy, text, advice):
    pair = Pair(0, 1, Relation.DUPLICATE, 0.97, difference(TEXT, text), resemblance=resemblance(TEXT, text))
    (row,) = findings_of([document("Travel.docx", **NEWER), copy], [pair]).rows
    assert (row.document, row.advice) == (1, advice)


def test_a_label_against_the_documents_own_dates_is_unclear():
    later = f"{TEXT} Ask when in doubt."
    pair = Pair(0, 1, Relation.DUPLICATE, 0.97, difference(TEXT, later), resemblance=resemblance(TEXT, later))
    (row,) = findings_of([document("Travel v1.docx", dated=9e8), document("Travel v2.docx", dated=8e8)], [pair]).rows
    assert (row.document, row.advice) == (0, Advice.CHECK) and row.evidence.startswith("the signs disagree")


graphs = st.dictionaries(
    st.tuples(st.integers(0, 9), st.integers(0, 9)).filter(lambda ends: ends[0] < ends[1]), st.sampled_from(Relation)
)


def from_graph(graph, earlier=None):
    pairs = [Pair(a, b, relation, 0.95) for (a, b), relation in graph.items()]
    return findings_of([document(f"{n}.docx") for n in range(10)], pairs, earlier)


@given(graphs)
def test_every_match_in_the_bands_is_in_one_group_and_no_pair_has_two_rows(graph):
    findings = from_graph(graph)
    grouped = [(at, group.number) for group in findings.groups for at in group.documents]
    numbers = dict(grouped)
    assert len(numbers) == len(grouped)
    assert all(numbers[a] == numbers[b] for (a, b), relation in graph.items() if relation.always_links)
    assert len({frozenset((row.document, row.other)) for row in findings.rows}) == len(findings.rows)
    assert {row.document for row in findings.rows if row.group} == {at for it in findings.groups for at in it.members}
    removed = {row.document for row in findings.rows if row.advice in REMOVALS}
    assert removed.isdisjoint(row.other for row in findings.rows if row.group) and removed <= numbers.keys()


def test_group_numbers_last_and_are_not_used_again():
    same = Relation.IDENTICAL
    first = from_graph({(2, 3): same, (4, 5): same})
    second = from_graph({(0, 1): same, (4, 5): same, (4, 6): same}, first)
    assert {group.keeper: group.number for group in first.groups} == {2: 1, 4: 2}
    assert {group.keeper: group.number for group in second.groups} == {4: 2, 0: 3}


def test_a_reviewers_choice_and_a_hidden_keeper_both_give_a_new_keeper():
    findings = from_graph(dict.fromkeys([(0, 1), (0, 2), (1, 2)], Relation.IDENTICAL))
    assert [(it.number, it.keeper) for it in with_chosen_keepers(findings, {3: 1}).groups] == [(1, 2)]
    narrowed = subset(findings, lambda it: it.id != 1)
    assert [narrowed.documents[it.keeper].name for it in narrowed.groups] == ["/home/share/1.docx"]


def test_a_copied_tree_is_one_folder_pair():
    names = ["a.docx", "x/b.docx", "x/c.docx", "y/d.docx"]
    documents = [document(f"{top}/{name}") for top in ("Backup", "Projects") for name in names]
    documents += [document(f"Other/{n}.docx") for n in range(5)]
    pairs = [Pair(n, n + 4, Relation.IDENTICAL, 1.0) for n in range(4)] + [Pair(0, 8, Relation.DUPLICATE, 0.96)]
    (found,) = findings_of(documents, pairs).folders
    assert (found.a, found.b, found.matched_b, found.documents_b) == (
        "/home/share/Backup",
        "/home/share/Projects",
        4,
        4,
    )

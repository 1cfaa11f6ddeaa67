import random

import pytest

import dedup
from dedup.errors import DedupError
from tests.prose import prose, sentences


def invoice(seed):
    rng = random.Random(seed)
    return "\n".join(f"{word} {rng.randrange(10**5)}" for word in prose("invoice", 120).split())


def versions(seed):
    """Two texts of each kind, with the lengths and edits that the seed gives."""
    rng = random.Random(seed)
    lines = sentences(seed, rng.randrange(30, 60))
    yield "\n".join(lines), "\n".join(lines)
    for own, replaced in enumerate((1, rng.randrange(2, 6), rng.randrange(6, 20))):
        lines = sentences(f"{seed} {own}", rng.randrange(30, 60))
        yield "\n".join(lines), "\n".join(lines[replaced:] + sentences(f"new {seed} {own}", replaced))
    yield prose(f"chapter {seed}"), f"{prose(f'chapter {seed}')}\n{prose(f'manual {seed}', 900)}"
    yield invoice(seed), invoice(seed + 1)
    yield prose(f"short {seed}", 12), prose(f"short {seed}", 12)
    yield prose(f"note {seed}", 12), prose(f"note {seed}", 12).upper()


@pytest.mark.parametrize("seed", range(2))
def test_scan_check_and_compare_give_a_pair_the_same_relation(drive, seed):
    pairs = [(drive.put(f"{n}a.txt", a), drive.put(f"{n}b.txt", b)) for n, (a, b) in enumerate(versions(seed))]
    scanned = drive.relations(drive.scan())
    assert {"identical", "duplicate", "contains", "same-form"} <= set(scanned.values())
    checked = {(it.file, it.document): it.relation for it in dedup.check([a for a, _ in pairs]).itertuples()}
    for a, b in pairs:
        assert scanned.get((a.name, b.name)) == checked.get((str(a), str(b))) == dedup.compare(a, b).relation


def test_two_empty_files_match_nowhere(drive):
    a, b = drive.put("a.txt", b""), drive.put("b.txt", b"")
    assert drive.scan().pairs.empty and dedup.check(a).empty
    with pytest.raises(DedupError, match="cannot be compared"):
        dedup.compare(a, b)

from hypothesis import given
from hypothesis import strategies as st

from dedup.actions.move_rules import blocked_moves
from dedup.actions.plan import DecidedPair, RequiredFile
from dedup.model.documents import Document


def moves_for(keepers):
    copies = (Document("txt", name=f"/drive/{copy}", source="/drive") for copy in keepers)
    required_files = ([RequiredFile(f"/drive/{keeper}", "")] for keeper in keepers.values())
    return [(DecidedPair(None, copy, None), found) for copy, found in zip(copies, required_files, strict=True)]


def is_on_a_circle(copy, keepers):
    reached = copy
    return any((reached := keepers.get(reached)) == copy for _ in keepers)


@given(st.dictionaries(st.integers(0, 7), st.integers(0, 9)))
def test_exactly_the_keepers_wait_and_only_circles_are_called_so(keepers):
    waiting = {list(keepers)[at]: reason for at, reason in blocked_moves(moves_for(keepers)).items()}
    assert waiting.keys() == keepers.keys() & set(keepers.values())
    assert all(("each other" in reason) == is_on_a_circle(copy, keepers) for copy, reason in waiting.items())

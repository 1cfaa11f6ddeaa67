"""Telling a series from a history. Versions form a chain, in which an edit stays. Variants each have their own part."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from dedup.findings.dating import Dated, is_before
from dedup.findings.linking import Partition
from dedup.findings.name_signs import place_of, signs_of
from dedup.findings.verdicts import Outcome, Verdict
from dedup.findings.version_marks import marks_in
from dedup.model.documents import Document
from dedup.model.findings import CROWD, Pair
from dedup.model.resemblance import Resemblance
from dedup.sources.names import parent

Link = tuple[int, int]  # two editions, the lower number first
_OWN_SHARE, _OWN_WORDS = 0.8, 8  # a text has a part of its own if so much of what it adds is in neither of two others
_MANY_FORMS = 3  # other texts that differ from one only in values


def with_series(
    verdicts: Mapping[Link, Verdict],
    pairs: Mapping[Link, Pair],
    leads: Sequence[Document],
    dates: Sequence[Dated | None],
) -> dict[Link, Verdict]:
    """Overrule the verdicts on editions that, seen together, are records or forks. `leads` has each one's best file."""
    open_verdicts = {link: verdict for link, verdict in verdicts.items() if verdict.outcome is not Outcome.RECORDS}
    families = Partition(range(len(leads)))
    predecessors: defaultdict[int, list[int]] = defaultdict(list)
    for link, verdict in open_verdicts.items():
        families.join(*link)
        if verdict.outcome is Outcome.VERSIONS:
            earlier, later = _in_order(link, verdict)
            predecessors[later].append(earlier)
    names = [marks_in(place_of(lead).stem).name for lead in leads]
    for a, b in verdicts:  # namesakes that are known to be records show what the others are
        if names[a] == names[b]:
            families.join(a, b)
    in_stars = {at for own in families.sets() if len(own) > 2 and _is_star(own, pairs, dates) for at in own}
    labels = Counter((families.root(at), marks_in(place_of(leads[at]).stem).version) for at in in_stars)
    repeated = {root for (root, version), count in labels.items() if version and count > 1}
    by_values = {link for link in open_verdicts if _differs_in_values(pairs[link], *(leads[at] for at in link))}
    forms = Counter(at for link in by_values for at in link)

    found = dict(verdicts)
    for (a, b), verdict in open_verdicts.items():
        # Where several variants each have a v2, a label orders only those in one folder.
        is_ambiguous = families.root(a) in repeated and parent(leads[a].name) != parent(leads[b].name)
        if any(sign.is_stated and not (sign.is_label and is_ambiguous) for sign in verdict.signs):
            continue
        if a in in_stars and not any(signs.copy or signs.draft for signs in (signs_of(leads[a]), signs_of(leads[b]))):
            found[a, b] = Verdict(Outcome.RECORDS, "one of several variants, each with a part of its own")
        elif (a, b) in by_values and (min(forms[a], forms[b]) >= _MANY_FORMS or pairs[a, b].crowd):
            found[a, b] = Verdict(Outcome.RECORDS, "one of several that differ only in values")
        elif verdict.outcome is Outcome.VERSIONS:
            earlier, later = _in_order((a, b), verdict)
            if any(_are_branches(earlier, later, base, pairs) for base in predecessors[earlier]):
                found[a, b] = Verdict(Outcome.FORKED, "each was edited on from an earlier version", verdict.signs)
    return found


def _in_order(link: Link, verdict: Verdict) -> Link:
    return link if verdict.signs[0].first_is_earlier else (link[1], link[0])


def _differs_in_values(pair: Pair, a: Document, b: Document) -> bool:
    return a.text_hash != b.text_hash and pair.resemblance is not None and not pair.resemblance.is_rewritten


def _is_star(editions: list[int], pairs: Mapping[Link, Pair], dates: Sequence[Dated | None]) -> bool:
    """Tell whether most of the editions that follow each other in time are variants. A crowd has to prove it is not."""
    ordered = sorted(editions, key=lambda at: date.time if (date := dates[at]) else 0)
    results = Counter(_are_variants(ordered[at : at + 3], pairs, dates) for at in range(len(ordered) - 2))
    return results[True] + results[None] * (len(editions) > CROWD) > results[False]


def _are_variants(three: Sequence[int], pairs: Mapping[Link, Pair], dates: Sequence[Dated | None]) -> bool | None:
    """Tell whether each has a part of its own, or two have and the third came before both. None if it is not known."""
    first, second, third = three
    if not all(_resemblance(*link, pairs) for link in ((first, second), (first, third), (second, third))):
        return None
    if _has_own_part(first, second, third, pairs):
        return _has_own_part(second, first, third, pairs) and _has_own_part(third, first, second, pairs)
    return is_before(dates[first], dates[second]) and _are_branches(second, third, first, pairs)


def _are_branches(one: int, other: int, base: int, pairs: Mapping[Link, Pair]) -> bool:
    """Tell whether two texts both come from the base, each with nothing of what the other one has done to it."""
    for at, rival in ((one, other), (other, one)):
        own, to_base = _own_words(at, base, rival, pairs), _resemblance(at, base, pairs)
        if not (to_base and _has_own_part(at, base, rival, pairs) and own >= _OWN_SHARE * to_base.added):
            return False
    return True


def _has_own_part(at: int, one: int, other: int, pairs: Mapping[Link, Pair]) -> bool:
    to_one, to_other = _resemblance(at, one, pairs), _resemblance(at, other, pairs)
    if not (to_one and to_other and to_one.a.prose and to_other.a.prose):
        return False
    # Against a variant that replaced another passage, a text has that passage too, so half of its excess will do.
    least = _OWN_SHARE * max(min(to_one.added, to_other.added), max(to_one.added, to_other.added) / 2)
    return _own_words(at, one, other, pairs) >= max(least, _OWN_WORDS)


def _own_words(at: int, one: int, other: int, pairs: Mapping[Link, Pair]) -> int:
    """Estimate how many of a text's words are in neither of two others, from the words that each two have in common."""
    to_one, to_other, between = (_resemblance(*link, pairs) for link in ((at, one), (at, other), (one, other)))
    return to_one.added - to_other.common + between.common if to_one and to_other and between else 0


def _resemblance(a: int, b: int, pairs: Mapping[Link, Pair]) -> Resemblance | None:
    pair = pairs.get((min(a, b), max(a, b)))
    texts = pair.resemblance if pair else None
    return texts.reversed() if texts and a > b else texts

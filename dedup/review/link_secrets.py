"""The secrets behind reviewers' access links. One that has been revoked is erased, so it never works again."""

import secrets
from collections.abc import Collection, Sequence

from dedup.index import Index, records
from dedup.model.decisions import person_key
from dedup.settings import Settings

_SECRETS = "reviewers"
_LISTED = "reviewers in the settings"  # with the file that lists each; others were added on the command line
_UNLISTED = "reviewers not in the settings"  # who have a secret that no file is known to have asked for


def secrets_of(index: Index) -> dict[str, str]:
    return records.every(index, _SECRETS, str)


def issue(index: Index, settings: Settings, names: Sequence[str], renew: Sequence[str]) -> None:
    """Give these people a secret, and revoke all others. Without a settings file, spare those listed in one."""
    keys = set(map(person_key, names))
    with index.transaction():
        spared = set() if settings.origin.file else set(records.keys(index, _LISTED))
        added_back = _listed(settings).intersection(records.keys(index, _UNLISTED))
        _revoke(index, (secrets_of(index).keys() - keys - spared) | added_back | set(map(person_key, renew)))
        for key in keys - secrets_of(index).keys():
            records.put(index, _SECRETS, key, secrets.token_urlsafe(24))
        for key in _listed(settings):
            records.put(index, _LISTED, key, settings.origin.file)


def revoke_removed(index: Index, settings: Settings) -> None:
    """Revoke the secrets of people who were taken out of this settings file. Each scan and app request does so."""
    were_listed = {key for key, file in records.every(index, _LISTED, str).items() if file == settings.origin.file}
    if removed := were_listed - _listed(settings):
        _revoke(index, removed)


def note_unlisted(index: Index, settings: Settings) -> None:
    """Record who has a secret but is in no settings file: removed since the app started, or added by an option."""
    if settings.review.reviewers:
        for key in secrets_of(index).keys() - _listed(settings) - set(records.keys(index, _LISTED)):
            records.put(index, _UNLISTED, key, True)


def _listed(settings: Settings) -> set[str]:
    return {person_key(reviewer.name) for reviewer in settings.review.reviewers}


def _revoke(index: Index, keys: Collection[str]) -> None:
    with index.transaction():
        for topic in (_SECRETS, _LISTED, _UNLISTED):
            records.remove(index, topic, keys)

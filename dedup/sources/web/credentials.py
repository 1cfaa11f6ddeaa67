"""Credentials from the environment, as the headers to send to each origin."""

import os
from base64 import b64encode

from dedup.errors import UsageError
from dedup.settings.web import Credentials, WebSettings
from dedup.sources.web.seeds import check_seed
from dedup.sources.web.urls import host_of, normalise, origin_of


def credential_headers(web: WebSettings, hosts: set[str]) -> dict[str, dict[str, str]]:
    """Return the headers for each origin. Only the variables of the hosts in this scan have to be set."""
    headers = {}
    for address, credentials in web.credentials.items():
        check_seed(address)
        origin = origin_of(normalise(address))
        if host_of(origin) in hosts:
            headers[origin] = _headers(origin, credentials)
    return headers


def _headers(origin: str, names: Credentials) -> dict[str, str]:
    if bool(names.user_env) != bool(names.password_env) or (names.user_env and names.token_env):
        raise UsageError(f"The credentials for {origin} need either user_env and password_env, or token_env.")
    headers = {}
    if names.user_env:
        pair = f"{_value(origin, 'user_env', names.user_env)}:{_value(origin, 'password_env', names.password_env)}"
        headers["Authorization"] = "Basic " + b64encode(pair.encode(errors="surrogateescape")).decode()
    if names.token_env:
        headers["Authorization"] = "Bearer " + _header_value(origin, "token_env", names.token_env)
    if names.cookie_env:
        headers["Cookie"] = _header_value(origin, "cookie_env", names.cookie_env)
    return headers


def _value(origin: str, setting: str, variable: str) -> str:
    # The message leaves the variable's name out, as someone may have put the secret itself in its place.
    if not os.environ.get(variable, "").strip():
        raise UsageError(f"The environment variable that {setting} names for {origin} is not set. Set it first.")
    return os.environ[variable]


def _header_value(origin: str, setting: str, variable: str) -> str:
    value = _value(origin, setting, variable).strip()
    if not (value.isascii() and value.isprintable()):
        raise UsageError(f"The variable that {setting} names for {origin} must hold one line of ASCII. Copy it again.")
    return value

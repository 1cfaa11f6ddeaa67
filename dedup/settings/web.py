"""The `[web]` settings."""

from typing import Annotated

from msgspec import Meta

from dedup.settings.base import Amount, Count, Section

_SIGN_OUT_LINKS = ("*[/=:]logout*", "*userlogout*", "*/logoff*", "*/signout*", "*/sign[-_]out*")


class Credentials(Section, frozen=True):
    """The names of the environment variables that hold a site's credentials, never the credentials themselves."""

    user_env: str = ""
    password_env: str = ""
    token_env: str = ""
    cookie_env: str = ""


class WebSettings(Section, frozen=True):
    crawl: bool = False
    max_pages: Count = 10_000
    hosts: tuple[str, ...] = ()  # named beside those of the sources
    # A signed-in crawl must not follow the links that end its session or act on a page.
    skip: tuple[str, ...] = (*_SIGN_OUT_LINKS, "*action=edit*", "*action=delete*")
    strip_tracking: bool = True
    strip_parameters: bool = False
    min_words: Count = 150
    fingerprint_metadata: bool = False
    per_host: Count = 4
    redirects: Annotated[int, Meta(ge=0)] = 6
    seconds: Amount = 12
    page_mb: Amount = 1.5
    wait_seconds: Amount = 120  # the longest Retry-After that a scan waits out
    rotation_days: Annotated[int, Meta(ge=0)] = 7  # 0 asks for every page in every run
    ca_file: str = ""
    credentials: dict[str, Credentials] = {}  # by origin, such as "https://wiki.example.com"

"""What all sections of the settings are built from."""

from typing import Annotated

from msgspec import Meta, Struct

Share = Annotated[float, Meta(gt=0, le=1)]
Count = Annotated[int, Meta(ge=1)]
Amount = Annotated[float, Meta(gt=0)]
MEGABYTE = 1_000_000


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    """A table of `dedup.toml`. Unknown keys are refused."""

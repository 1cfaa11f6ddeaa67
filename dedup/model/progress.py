"""Progress reporting for long commands."""


class Progress:
    """A reporter that shows nothing. The command line has subclasses for a terminal and for a log."""

    def begin(self, activity: str, total: int | None = None) -> None:
        """Start an activity of `total` steps."""

    def reach(self, done: int) -> None:
        """Report how many steps of the current activity are done."""

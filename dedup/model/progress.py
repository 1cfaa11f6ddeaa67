"""How a long command tells its caller where it is."""


class Progress:
    """Says nothing. The command line has versions for a terminal and for a log."""

    def begin(self, activity: str, total: int | None = None) -> None:
        pass

    def reach(self, done: int) -> None:
        pass

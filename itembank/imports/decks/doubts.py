class Doubt(Exception):
    """A slide that a person must look at. The message names the cause and the remedy."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind

"""The one kind of error that the package raises itself."""


class LockstepError(Exception):
    """A folder that cannot be read, or a run that did not finish. `status` is the program's exit status for it."""

    def __init__(self, message: str, status: int = 2) -> None:
        super().__init__(message)
        self.status = status

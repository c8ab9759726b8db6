"""The error for a library's file that is damaged."""

from tellwise.errors import StorageError


class DamageError(StorageError):
    """A file of a library is not as it was written."""

    def __init__(self, problem: str) -> None:
        super().__init__(problem)
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.problem}. The library needs a check."

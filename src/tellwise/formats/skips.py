"""How a reader gives up on a hand, and says why."""

from tellwise.errors import InputError
from tellwise.game.draft import Skip


class UnreadableError(InputError):
    """A hand cannot be read. ``reason`` is that of its ``Skip``."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason


def skip_for(error: InputError, *, line: int, hand_id: str = "") -> Skip:
    reason = error.reason if isinstance(error, UnreadableError) else "malformed"
    return Skip(reason, str(error), line=line, hand_id=hand_id)


def not_holdem(game: str) -> UnreadableError:
    return UnreadableError("not_holdem", f"The game is not Texas hold'em: {game.strip(' :-')[-80:]}")

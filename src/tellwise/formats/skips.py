"""How a reader gives up on a hand, and says why."""

from dataclasses import dataclass

from tellwise.errors import InputError
from tellwise.game.draft import Draft, Skip

IN_ENGLISH = "Set the client's hand history language to English, and export again."


@dataclass(frozen=True, slots=True, kw_only=True)
class OtherGame(Skip):
    """A hand of another game with a flop. It is no hold'em hand, but its money counts."""

    draft: Draft


class UnreadableError(InputError):
    """A hand cannot be read. ``reason`` is that of its ``Skip``."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason


def skip_for(error: InputError, *, line: int, hand_id: str = "") -> Skip:
    reason = error.reason if isinstance(error, UnreadableError) else "malformed"
    return Skip(reason, str(error), line=line, hand_id=hand_id)


def other_game(draft: Draft) -> OtherGame:
    """Set aside a draft whose ``variant`` is not hold'em. Its hole cards are left out."""
    for seat in draft.seats:
        seat.cards, seat.shown = (), False
    detail = str(not_holdem(draft.variant.capitalize()))
    return OtherGame("not_holdem", detail, line=draft.line, hand_id=draft.hand_id, draft=draft)


def not_holdem(game: str) -> UnreadableError:
    return UnreadableError("not_holdem", f"The game is not Texas hold'em: {game.strip(' :-')[-80:]}")

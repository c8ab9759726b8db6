"""Whether a review that was made earlier is out of date, and why."""

from dataclasses import dataclass

from tellwise.analysis.review.kept import method_digest, model_digest
from tellwise.analysis.spots.own_hands import latest_seats
from tellwise.files import digest
from tellwise.game.hand import Player
from tellwise.library.filter import StatFilter
from tellwise.library.library import Library
from tellwise.library.tournaments.stage import stage_of
from tellwise.models.model import Model


@dataclass(frozen=True, slots=True)
class Basis:
    """What a review of the latest hands rests on."""

    latest_hand: str
    position: int
    """Of that hand in the library."""
    payouts: str
    """Of that hand's tournament. This and the rest are digests."""
    aliases: str
    model: str
    method: str

    @classmethod
    def of(cls, library: Library, player: Player | None, where: StatFilter) -> "Basis":
        latest, position, stage = "", -1, None
        for segment, seats in latest_seats(library, player, where, 1):
            batch = segment.load()
            row = int(batch.hand_of_seats()[seats[0]])
            latest, position = batch.texts["hand_id"][row], segment.start + row
            stage = stage_of(library, batch[row])
        return cls(
            latest_hand=latest,
            position=position,
            payouts=digest(repr(stage).encode()),
            aliases=digest(repr(sorted(map(repr, library.aliases().items()))).encode()),
            model=model_digest(Model.of(library)),
            method=method_digest(),
        )

    def changes(self, now: "Basis") -> tuple[str, ...]:
        """Say why a review on this basis is out of date; nothing if it is not."""
        same_hand = self.latest_hand == now.latest_hand
        sentences = {
            "There are new hands.": not same_hand,
            "Earlier hands have been added or removed.": same_hand and self.position != now.position,
            "What is known of the tournament has changed.": same_hand and self.payouts != now.payouts,
            "Names have been merged or split.": self.aliases != now.aliases,
            "The model has changed.": self.model != now.model,
            "Tellwise has been updated.": self.method != now.method,
        }
        return tuple(sentence for sentence, holds in sentences.items() if holds)

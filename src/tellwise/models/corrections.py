"""A ``History`` that also learns where one model is wrong about its pools and players."""

import dataclasses

from tellwise.features.decisions import Decisions, describe
from tellwise.features.history import History
from tellwise.game.batch import HandBatch
from tellwise.models.model import Model, policies_of
from tellwise.models.policy.lessons import learn_corrections

_AT_ONCE = 2000  # hands, whose inputs take 20 MB


class CorrectedHistory(History):
    """Its reads hold corrections of ``model``, and suit no other."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model

    def learn(self, batch: HandBatch) -> None:
        for start in range(0, len(batch), _AT_ONCE):
            self.describe(batch if len(batch) <= _AT_ONCE else batch.take(slice(start, start + _AT_ONCE)))

    def describe(self, batch: HandBatch) -> Decisions:
        """Learn from later hands, and return their decisions, each corrected by the hands before it."""
        return self.correct(describe(batch, self))

    def correct(self, decisions: Decisions) -> Decisions:
        """The same for decisions that any history has described. Only the corrections are learned."""
        corrected = dataclasses.replace(decisions, rows=decisions.rows.copy())
        lookup = self.index(decisions.batch)
        for policy, hands in policies_of(self.model, decisions.batch):
            learn_corrections(policy.network, corrected, hands[decisions.rows["hand"]], lookup)
        return corrected

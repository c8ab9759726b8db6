"""Adapting the model to the user's pool after an import, without being asked."""

import functools

from tellwise.library.removal import stored_imports
from tellwise.web.background import tasks
from tellwise.web.background.jobs import Kind
from tellwise.web.workspace import Workspace

FEWEST_HANDS = 10_000
"""With fewer, a fit has little to add to the correction, and too few later hands to be judged on."""
_KINDS: tuple[Kind, Kind] = "import", "train"


def adapt_if_due(work: Workspace) -> None:
    """Train once after an import in the app, if half of the hands are new since the last training.

    ``train`` keeps only what predicts better. A model that the app did not fit is never replaced.
    """
    imported, trained = (next(iter(work.jobs.of_kind(kind)), None) for kind in _KINDS)
    if not (imported and imported.hands_added) or (trained and (trained.active or trained.id > imported.id)):
        return
    state = work.model_state
    if work.hands < FEWEST_HANDS or state.damaged or (state.time and not state.fits):
        return
    since = state.time and state.time.replace(microsecond=0)
    imports = stored_imports(work.library.path)
    old = sum(each.hands for each in imports if since and not (each.time and each.time >= since))
    if work.hands >= 2 * old:
        work.jobs.start_when_idle("train", functools.partial(tasks.train_model, work.library))

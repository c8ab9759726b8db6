"""The command line with every unit made small, as ``python -m tests.library.stoppable JOB LIMIT ARGUMENT…``.

It prints a line once it is loaded. From then on no file may grow past LIMIT bytes, unless that is 0.
"""

import sys
from unittest import mock

from tellwise.cli.app import main
from tellwise.library import backlog, importer, writer
from tests.library.histories import played


def small_steps(job):
    patches = [
        mock.patch.object(writer, "PART_HANDS", 10),
        mock.patch.multiple(importer, COMMIT_HANDS=15, TASK_BYTES=3000),
        mock.patch.object(backlog, "PIECE_HANDS", 1),
    ]
    if job == "saving a model":
        from tellwise.models.training import train as training

        patches.append(mock.patch.object(training, "fit_library", _save_again_and_again))
    return patches


def _save_again_and_again(library, **options):
    """Stand in for the fit, so that nearly every moment is one of saving."""
    from tellwise.features.history import Game
    from tellwise.models.model import Model, bundled_path, model_path
    from tellwise.models.training.train import Training

    model = Model.load(bundled_path(Game.BIG_BET))
    for _ in range(50):
        model.save(model_path(library))
    return Training(model, ())


if __name__ == "__main__":
    job, limit = sys.argv.pop(1), int(sys.argv.pop(1))
    for patch in small_steps(job):
        patch.start()
    played(0)  # loads the kernels
    if limit:
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    print(flush=True)
    main()

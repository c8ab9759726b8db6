"""What an import brought, as the app and the command both say it."""

from tellwise.report.words import count, hands_and_summaries


def import_headline(new: int, replaced: int, summaries: int) -> str:
    """Take the hands that are new, and those that took the place of a stored one."""
    read = hands_and_summaries(0, summaries)  # whether or not they were there already
    if new:
        return f"Imported {count(new, 'hand')}" + f" and read {read}" * bool(summaries)
    if summaries:
        return f"Read {read}"
    return f"Read {count(replaced, 'stored hand')} again" if replaced else "No new hands"

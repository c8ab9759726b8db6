"""The response to a read: how far to trust it, the plan, the advice for one hand, and the reasons."""

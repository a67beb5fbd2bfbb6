"""The native host of the optional judges: it downloads models, runs them, and talks to an endpoint."""

from citelens.native.models.choosing import Choice, chosen_judge

__all__ = ["Choice", "chosen_judge"]

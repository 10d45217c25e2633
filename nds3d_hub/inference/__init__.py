"""Applying a model to a scene of any size."""

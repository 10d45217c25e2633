"""Checkpoints: their format, their catalogue and their cards."""

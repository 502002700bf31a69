"""Rounds of the real samplers, recorded for the animation."""

"""Figures from numbers. No fitting, no widgets."""

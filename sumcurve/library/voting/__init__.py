"""Blind votes between two sides, by people or by a judge, and the preferences that they give."""

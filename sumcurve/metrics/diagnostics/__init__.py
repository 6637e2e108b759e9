"""Scorers that explain results on the Topic and Diagnostics pages, and judge nothing."""

"""Calling a user's function, in a process of its own."""

"""Reading what a run has stored."""

"""What a user keeps, and what may be done to it: corpora, models, runs and notes."""

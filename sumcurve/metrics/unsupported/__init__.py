"""Names, numbers and dates that a summary has and its clean source lacks."""

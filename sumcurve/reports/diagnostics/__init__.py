"""The Diagnostics page and its pins: why the summaries changed."""

"""What is measured of a summary: one module a metric, listed in `registry`."""

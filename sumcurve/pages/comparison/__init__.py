"""A comparison in words and tables, for the Overview, Compare, decisions and `sumcurve compare`."""

"""Curves as Vega-Lite, and the colours of their systems."""

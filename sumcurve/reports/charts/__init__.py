"""Curves as Vega-Lite, and charts as image files."""

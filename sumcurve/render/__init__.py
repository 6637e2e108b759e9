"""Blocks as HTML, text, Markdown, LaTeX or CSV, and the files that are made of them."""

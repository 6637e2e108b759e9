"""Corpora in folders of text files: plain, SGML, subtitles, stories and line-aligned."""

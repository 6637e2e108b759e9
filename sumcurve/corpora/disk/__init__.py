"""Files, folders and archives, and their bytes as text."""

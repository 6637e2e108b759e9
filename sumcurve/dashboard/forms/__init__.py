"""The forms of the Runs and Data pages, which change what is stored."""

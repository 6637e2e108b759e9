"""One protocol for every summarizer, and a module for each kind."""

"""The Topic page and its pins: topics by loss, and one topic sentence by sentence."""

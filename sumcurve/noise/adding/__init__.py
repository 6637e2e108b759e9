"""The noises that add text, whose level is a size multiple."""

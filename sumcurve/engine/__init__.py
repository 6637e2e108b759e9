"""Plans, keys and tasks, and the coordinator and workers that carry them out."""

"""From what a user asks for to a plan, with its likely time and cost."""

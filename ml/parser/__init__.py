"""The transition model: a network that chooses a transition system's actions."""

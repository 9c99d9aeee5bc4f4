"""Transition systems: states, valid actions and oracles. They know nothing of torch."""

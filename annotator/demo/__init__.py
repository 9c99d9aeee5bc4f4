"""The demo project. Its posts and notes are invented, and its labels are model-labelled."""

"""Models that find overlapping and discontinuous mentions. No Django and no database.

The names listed here are the library's offered surface. Importing it does not import torch.
"""

from ml.errors import ModelError
from ml.interface import Model, Progress, Settings, TrainingReport
from ml.mentions import Example, Mention, Suggestion
from ml.scoring import Counts, Scores, score
from ml.systems import load, train

__all__ = [
    "Counts",
    "Example",
    "Mention",
    "Model",
    "ModelError",
    "Progress",
    "Scores",
    "Settings",
    "Suggestion",
    "TrainingReport",
    "load",
    "score",
    "train",
]

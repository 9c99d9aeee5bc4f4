"""Models that find overlapping and discontinuous mentions. No Django and no database.

The names listed here are the library's offered surface. Importing it does not import torch.
"""

from ml.errors import ModelError
from ml.interface import Model, Progress, Settings, Start, TrainingReport, Unlabelled
from ml.mentions import Detail, Example, Mention, Opinion, SuggestedDetail, Suggestion
from ml.scoring import Counts, Scores, score
from ml.systems import load, train

__all__ = [
    "Counts",
    "Detail",
    "Example",
    "Mention",
    "Model",
    "ModelError",
    "Opinion",
    "Progress",
    "Scores",
    "Settings",
    "Start",
    "SuggestedDetail",
    "Suggestion",
    "TrainingReport",
    "Unlabelled",
    "load",
    "score",
    "train",
]

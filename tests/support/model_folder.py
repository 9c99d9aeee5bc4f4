"""The files of a model that is sound, and can't read anything."""

import numpy as np
from safetensors.numpy import save_file

from ml.storage import WEIGHTS, writing_model


def write_model(folder):
    with writing_model(folder, {"has_encoder": False, "labels": ["ADR"]}) as temporary:
        save_file({"weights": np.ones(100)}, temporary / WEIGHTS)
    return folder

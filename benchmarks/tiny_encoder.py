"""A real but tiny, randomly initialised encoder, for wherever accuracy is beside the point."""

import re
import string
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from annotator.demo.documents import demo_documents

WINDOW = 48


def write_tiny_encoder(folder: Path, more: Iterable[str] = ()) -> Path:
    """It knows the words of the demo and of `more`."""
    import torch
    import transformers

    library: Any = transformers
    library.logging.disable_progress_bar()
    texts = [*more, *(document.text for document in demo_documents())]
    words = sorted({*re.findall(r"[a-z]+", " ".join(texts).lower()), *string.punctuation})
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    library.BertTokenizer(vocab={word: at for at, word in enumerate(vocabulary)}).save_pretrained(
        folder
    )
    torch.manual_seed(0)
    config = library.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=48,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=WINDOW,
    )
    model = library.BertModel(config)
    # A word then counts for more than its place, as in a pretrained encoder.
    model.embeddings.position_embeddings.weight.data *= 0.05
    model.save_pretrained(folder)
    return folder

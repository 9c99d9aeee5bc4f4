"""A real but tiny, randomly initialised encoder, so that the tests need no hub."""

import re
import string

from annotator.demo.reading import demo_documents
from tests.support.corpus import POSTS

WINDOW = 48


def write_tiny_encoder(folder):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    texts = [example.text for example in POSTS] + [d.text for d in demo_documents()]
    words = sorted({*re.findall(r"[a-z]+", " ".join(texts).lower()), *string.punctuation})
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    BertTokenizer(vocab={word: at for at, word in enumerate(vocabulary)}).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=48,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=WINDOW,
    )
    model = BertModel(config)
    # A word then counts for more than its place, as in a pretrained encoder.
    model.embeddings.position_embeddings.weight.data *= 0.05
    model.save_pretrained(folder)
    return folder

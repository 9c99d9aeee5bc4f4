"""A BiLSTM-CRF with B, I and O, which the 2020 paper takes from Flair.

It trains on merged spans, and is scored against the mentions as they are.
"""

from collections.abc import Sequence

from ml.baselines.baseline import Baseline
from ml.baselines.chain import Chain
from ml.baselines.network import Network
from ml.encoder import Encoder
from ml.encodings.tags import MERGED, PLAIN_TAGS
from ml.parser.paper_words import PaperWords


class Flat(Baseline):
    name, epochs = "flat", 7

    @staticmethod
    def build(labels: Sequence[str], encoder: Encoder | None) -> Network:
        words = PaperWords(encoder.width if encoder else 0)
        return Network(labels, encoder, [words], lambda: Chain(MERGED, PLAIN_TAGS, words.width))

"""The 2020 paper's BiLSTM-CRF, with BH and IH for shared heads, and BD and ID for the parts."""

from collections.abc import Sequence

from ml.baselines.baseline import Baseline
from ml.baselines.chain import Chain
from ml.baselines.network import Network
from ml.encoder import Encoder
from ml.encodings.tags import EXTENDED_2020, EXTENDED_TAGS
from ml.parser.paper_words import PaperWords


class BioExtension(Baseline):
    name, epochs = "bio-extension", 7

    @staticmethod
    def build(labels: Sequence[str], encoder: Encoder | None) -> Network:
        words = PaperWords(encoder.width if encoder else 0)
        return Network(
            labels, encoder, [words], lambda: Chain(EXTENDED_2020, EXTENDED_TAGS, words.width)
        )

import pytest
import torch

from ml.dropout import Dropout


def test_it_drops_its_share_anew_each_time_and_only_in_training():
    dropout, ones = Dropout(0.2), torch.ones(100, 384)
    torch.manual_seed(0)
    first, second = dropout(ones), dropout(ones)
    assert first.unique().tolist() == [0, 1.25]
    assert first.mean().item() == pytest.approx(1, abs=0.02)
    assert ((first == 0) & (second == 0)).float().mean().item() == pytest.approx(0.04, abs=0.01)
    assert torch.equal(dropout.eval()(ones), ones)

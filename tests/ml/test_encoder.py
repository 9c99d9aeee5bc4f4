import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from ml import ModelError
from ml.encoder import Encoder, best_window, window_starts


@given(st.integers(1, 200), st.integers(2, 30))
def test_every_piece_is_read_in_the_window_that_gives_it_most_context(length, window):
    starts = window_starts(length, window)
    for piece in range(length):
        context = [min(piece - start, start + window - 1 - piece) for start in starts]
        assert context[best_window(piece, starts, window)] == max(context) >= 0


def test_a_word_far_beyond_the_window_has_its_own_vector(tiny_encoder):
    encoder = Encoder.pretrained(str(tiny_encoder)).eval()
    long = ["and"] * 5 * encoder.window
    pain, rash = encoder([[*long, "pain"]]), encoder([[*long, "rash"]])
    assert len(pain) == len(long) + 1
    assert torch.equal(pain[0], rash[0])
    assert not torch.allclose(pain[-1], rash[-1])


def test_padding_changes_no_vector_and_a_word_without_pieces_has_one(tiny_encoder):
    encoder = Encoder.pretrained(str(tiny_encoder)).eval()
    short = ["leg", "\ufffd", "pain"]
    assert torch.allclose(encoder([short]), encoder([short, ["and"] * 20])[:3], atol=1e-5)


@pytest.mark.parametrize("kept", [(), ("config.json", "model.safetensors")])
def test_an_incomplete_folder_is_named(tmp_path, tiny_encoder, kept):
    for name in kept:
        (tmp_path / name).symlink_to(tiny_encoder / name)
    with pytest.raises(ModelError, match=f"{tmp_path} holds no usable encoder.*SUTURE_ENCODER"):
        Encoder.pretrained(str(tmp_path))

"""How long and how gently the encoder trains."""

from dataclasses import replace

from ml.parser.curriculum import plan, plan_update
from ml.parser.material import Material
from ml.presets import PRESETS
from tests.support.corpus import POSTS

FAST = PRESETS["fast"]
MUCH = POSTS * (20_000 // sum(len(post.text.split()) for post in POSTS))


def whole(posts, epochs=None):
    return plan(Material(posts, FAST, {}), FAST, epochs=epochs, seed=0, size=len)


def test_the_encoder_moves_quickly_only_in_a_whole_training_on_little_text():
    earlier, new = (Material(some, FAST, {}) for some in (POSTS[:10], POSTS[10:20]))
    update = plan_update(earlier, new, epochs=1, seed=0, size=len)
    assert whole(POSTS[:20], 1).encoder_rate > update.encoder_rate > whole(MUCH, 1).encoder_rate


def test_many_labels_get_further_epochs():
    varied = [
        replace(post, mentions=[replace(x, label=f"L{at % 30}") for x in post.mentions])
        for at, post in enumerate(MUCH)
    ]
    assert (whole(MUCH).epochs, whole(varied).epochs) == (5, 8)

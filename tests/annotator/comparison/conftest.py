from tests.annotator.learning.conftest import trainer_in_this_process

__all__ = ["trainer_in_this_process"]

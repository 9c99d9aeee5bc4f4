"""What happens to the projects' codes when a terminology is loaded."""

from typing import Any

from django.apps import AppConfig

from annotator.terminology.signals import release_loaded


class CodingConfig(AppConfig):
    name = "annotator.coding"

    def ready(self) -> None:
        release_loaded.connect(_complete_codes)


def _complete_codes(terminology: Any, **_: Any) -> None:
    from annotator.editing.stored_names import complete_codes

    complete_codes(terminology)

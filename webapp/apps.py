"""Makes this project's Celery app the one that sends tasks, in every process."""

from importlib import import_module

from django.apps import AppConfig


class WebappConfig(AppConfig):
    name = "webapp"

    def ready(self) -> None:
        import_module("webapp.celery")

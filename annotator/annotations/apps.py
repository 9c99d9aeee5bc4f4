from django.apps import AppConfig


class AnnotationsConfig(AppConfig):
    name = "annotator.annotations"
    label = "editing"  # by which stored databases and backups know its tables and migrations

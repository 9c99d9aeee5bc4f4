from django.apps import AppConfig


class SearchConfig(AppConfig):
    name = "annotator.search"
    label = "finding"  # by which stored databases and backups know its tables and migrations

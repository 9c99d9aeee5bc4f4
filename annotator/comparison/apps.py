from django.apps import AppConfig


class ComparisonConfig(AppConfig):
    name = "annotator.comparison"
    label = "comparing"  # by which stored databases and backups know its tables and migrations

from django.apps import AppConfig


class AssignmentConfig(AppConfig):
    name = "annotator.assignment"
    label = "assigning"  # by which stored databases and backups know its tables and migrations

from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "annotator.accounts"
    label = "team"  # by which stored databases and backups know its tables and migrations

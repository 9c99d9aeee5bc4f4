"""A mention of two parts of a word, such as "hypo … kalemia", has the whole word as its phrase."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from ml.mentions import phrase_of, words_at

_AT_ONCE = 200


def join_split_words(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    Mention = apps.get_model("editing", "Mention")
    mentions = Mention.objects.using(schema_editor.connection.alias)
    ids = list(mentions.filter(has_gap=True).order_by("id").values_list("id", flat=True))
    for first in range(0, len(ids), _AT_ONCE):
        some = mentions.filter(id__in=ids[first : first + _AT_ONCE])
        rows = some.values_list("id", "annotation_set__document__text", "fragments", "phrase")
        for pk, text, fragments, old in list(rows):
            if (phrase := phrase_of(words_at(text, sorted(fragments)))) != old:
                mentions.filter(pk=pk).update(phrase=phrase)


class Migration(migrations.Migration):
    dependencies = [("editing", "0020_loaded_readings")]
    operations = [migrations.RunPython(join_split_words, migrations.RunPython.noop)]

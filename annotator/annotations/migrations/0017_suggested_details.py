from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('editing', '0016_scheme_and_fields'),
    ]

    operations = [
        migrations.AddField(
            model_name='annotationset',
            name='looked_for',
            field=models.JSONField(db_default=[], default=list),
        ),
        migrations.AddField(
            model_name='annotationset',
            name='rejected_details',
            field=models.JSONField(db_default=[], default=list),
        ),
    ]

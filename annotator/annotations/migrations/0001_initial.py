from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='AnnotationSet',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('status', models.CharField(choices=[('open', 'Open'), ('accepted', 'Accepted'), ('skipped', 'Skipped')], default='open', max_length=10)),
                ('is_reference', models.BooleanField()),
                ('revision', models.PositiveIntegerField(default=0)),
                ('next_number', models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name='Decision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('fragments', models.JSONField()),
                ('verdict', models.CharField(choices=[('accepted', 'Accepted'), ('changed', 'Changed'), ('rejected', 'Rejected')], max_length=10)),
                ('in_bulk', models.BooleanField(default=False)),
                ('decided_at', models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('edit_id', models.UUIDField()),
                ('revision', models.PositiveIntegerField()),
                ('operations', models.JSONField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='Mention',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('brat_id', models.CharField(max_length=100)),
                ('fragments', models.JSONField()),
                ('flag', models.TextField(blank=True)),
            ],
        ),
    ]

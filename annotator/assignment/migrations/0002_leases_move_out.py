from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("assigning", "0001_initial")]
    operations = [
        migrations.SeparateDatabaseAndState(
            database_operations=[migrations.AlterModelTable("Lease", "editing_lease")],
            state_operations=[migrations.DeleteModel("Lease")],
        )
    ]

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("learning", "0007_pieces_and_unread_documents")]
    operations = [migrations.RenameModel("Dispute", "LabelError")]

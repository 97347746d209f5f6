from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("pools", "0001_initial")]

    operations = [
        migrations.AddField("releaseitem", "admission", models.FloatField(null=True)),
        migrations.AddField("releaseitem", "rare", models.BooleanField(default=False)),
    ]

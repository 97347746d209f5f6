import django.db.models.deletion
import itembank.files
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('banks', '0001_initial'),
        ('items', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Batch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('file', itembank.files.StoredFile(max_length=200)),
                ('checksum', models.CharField(max_length=64)),
                ('fingerprint', models.CharField(max_length=64)),
                ('persons', models.PositiveIntegerField()),
                ('responses', models.PositiveIntegerField()),
                ('first_date', models.DateField()),
                ('last_date', models.DateField()),
                ('timed_paper', models.BooleanField(default=False)),
                ('has_positions', models.BooleanField()),
                ('covariates', models.JSONField(default=list)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('erased_at', models.DateTimeField(null=True)),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='batches', to='banks.bank')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['first_date', 'pk'],
            },
        ),
        migrations.CreateModel(
            name='BatchItem',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('responses', models.PositiveIntegerField()),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='items', to='responses.batch')),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='batch_items', to='items.itemversion')),
            ],
        ),
        migrations.AddConstraint(
            model_name='batch',
            constraint=models.UniqueConstraint(models.F('bank'), models.F('name'), name='batch_name_once'),
        ),
        migrations.AddConstraint(
            model_name='batch',
            constraint=models.UniqueConstraint(models.F('bank'), models.F('fingerprint'), name='answers_counted_once'),
        ),
        migrations.AddConstraint(
            model_name='batch',
            constraint=models.CheckConstraint(condition=models.Q(('first_date__lte', models.F('last_date'))), name='batch_dates_in_order'),
        ),
        migrations.AddConstraint(
            model_name='batchitem',
            constraint=models.UniqueConstraint(models.F('batch'), models.F('version'), name='batch_item_once'),
        ),
    ]

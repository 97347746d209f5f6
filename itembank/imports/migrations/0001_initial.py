import django.db.models.deletion
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('banks', '0001_initial'),
        ('items', '0001_initial'),
        ('jobs', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Fingerprint',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('revision', models.PositiveIntegerField()),
                ('digest', models.CharField(db_index=True, max_length=64)),
                ('details', models.JSONField(default=list)),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='fingerprints', to='items.itemversion')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='PendingImport',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('items', 'Items'), ('responses', 'Responses')], max_length=10)),
                ('token', models.UUIDField(default=uuid.uuid4)),
                ('files', models.JSONField()),
                ('options', models.JSONField(default=dict)),
                ('batch', models.JSONField(default=dict)),
                ('preview', models.JSONField(default=dict)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='pending_imports', to='banks.bank')),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='jobs.job')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='PreviewEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=40)),
                ('outcome', models.CharField(max_length=10)),
                ('entry', models.JSONField()),
                ('pending', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='entries', to='imports.pendingimport')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Habit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('items', 'Items'), ('responses', 'Responses')], max_length=10)),
                ('headers', models.CharField(max_length=64)),
                ('options', models.JSONField()),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='import_habits', to='banks.bank')),
            ],
            options={
                'constraints': [models.UniqueConstraint(models.F('bank'), models.F('kind'), models.F('headers'), name='habit_once')],
            },
        ),
    ]

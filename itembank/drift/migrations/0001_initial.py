import django.db.models.deletion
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
            name='MaintenanceReport',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('last_batch', models.BigIntegerField()),
                ('findings', models.JSONField()),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='maintenance_reports', to='banks.bank')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='Watch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('inputs', models.CharField(max_length=64)),
                ('checked_at', models.DateTimeField(auto_now=True)),
                ('summary', models.JSONField()),
                ('domain', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='watch', to='banks.domain')),
            ],
        ),
        migrations.CreateModel(
            name='Verdict',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('rank', models.PositiveIntegerField()),
                ('status', models.CharField(choices=[('drifted', 'Drifted'), ('watch', 'On watch'), ('too_little_data', 'Too little data'), ('stable', 'Stable')], max_length=20)),
                ('kind', models.CharField(blank=True, max_length=20)),
                ('since', models.CharField(blank=True, max_length=7)),
                ('shift', models.FloatField(null=True)),
                ('se', models.FloatField(null=True)),
                ('banked', models.FloatField()),
                ('current', models.FloatField(null=True)),
                ('n', models.PositiveIntegerField()),
                ('exposure', models.FloatField()),
                ('details', models.JSONField()),
                ('timeline', models.JSONField()),
                ('version', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='items.itemversion')),
                ('watch', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='verdicts', to='drift.watch')),
            ],
            options={
                'ordering': ['rank'],
            },
        ),
        migrations.CreateModel(
            name='Decision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('action', models.CharField(choices=[('retire', 'Retire the item'), ('revise', 'Send it to revision'), ('recalibrate', 'Recalibrate it from the answers since the change'), ('accept', 'Accept the change and keep the parameters')], max_length=20)),
                ('reason', models.TextField(blank=True)),
                ('since', models.CharField(max_length=7)),
                ('through', models.CharField(max_length=7)),
                ('at', models.DateTimeField(auto_now_add=True)),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='drift_decisions', to='items.itemversion')),
            ],
            options={
                'ordering': ['pk'],
                'constraints': [models.CheckConstraint(condition=models.Q(('action', 'accept'), ('reason', ''), _negated=True), name='acceptance_has_reason')],
            },
        ),
        migrations.CreateModel(
            name='Measurement',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source', models.CharField(max_length=64)),
                ('evidence', models.BinaryField()),
                ('domain', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='banks.domain')),
            ],
            options={
                'constraints': [models.UniqueConstraint(models.F('domain'), models.F('source'), name='measured_once')],
            },
        ),
    ]

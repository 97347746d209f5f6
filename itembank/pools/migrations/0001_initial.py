import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('banks', '0001_initial'),
        ('items', '0001_initial'),
        ('parameters', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Release',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('kind', models.CharField(choices=[('pool', 'CAT pool'), ('form', 'Fixed form')], max_length=10)),
                ('purpose', models.CharField(blank=True, max_length=100)),
                ('cat_settings', models.JSONField(default=dict)),
                ('left_out', models.JSONField(default=list)),
                ('checksum', models.CharField(max_length=64)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='releases', to='banks.bank')),
                ('domain', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='releases', to='banks.domain')),
                ('scale', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='releases', to='parameters.scalestate')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='ReleaseItem',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('place', models.PositiveIntegerField()),
                ('source_id', models.CharField(blank=True, max_length=200)),
                ('subdomain', models.CharField(max_length=200)),
                ('demand', models.CharField(max_length=200)),
                ('rights', models.TextField(blank=True)),
                ('enemies', models.JSONField(default=list)),
                ('record', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='release_items', to='parameters.parameterrecord')),
                ('release', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='items', to='pools.release')),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='release_items', to='items.itemversion')),
            ],
            options={
                'ordering': ['release_id', 'place'],
            },
        ),
        migrations.AddConstraint(
            model_name='release',
            constraint=models.UniqueConstraint(models.F('bank'), models.F('name'), name='release_name_once'),
        ),
        migrations.AddConstraint(
            model_name='release',
            constraint=models.CheckConstraint(condition=models.Q(('kind__in', ['pool', 'form'])), name='release_kind'),
        ),
        migrations.AddConstraint(
            model_name='releaseitem',
            constraint=models.UniqueConstraint(models.F('release'), models.F('place'), name='release_place_once'),
        ),
        migrations.AddConstraint(
            model_name='releaseitem',
            constraint=models.UniqueConstraint(models.F('release'), models.F('version'), name='release_version_once'),
        ),
    ]

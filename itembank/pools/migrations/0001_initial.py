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
                ('pool', models.CharField(blank=True, max_length=100)),
                ('cat_settings', models.JSONField(default=dict)),
                ('left_out', models.JSONField(default=list)),
                ('checksum', models.CharField(max_length=64)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='releases', to='banks.bank')),
                ('domain', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='releases', to='banks.domain')),
                ('scale', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='releases', to='parameters.scalestate')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='DeliveryToken',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('expires_at', models.DateTimeField()),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('release', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='tokens', to='pools.release')),
            ],
            options={
                'ordering': ['pk'],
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
                ('record', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='release_items', to='parameters.parameterrecord')),
                ('release', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='items', to='pools.release')),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='release_items', to='items.itemversion')),
            ],
            options={
                'ordering': ['release_id', 'place'],
            },
        ),
        migrations.CreateModel(
            name='Design',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('kind', models.CharField(choices=[('pilot', 'Pilot'), ('forms', 'Assembled forms')], max_length=10)),
                ('purpose', models.CharField(blank=True, max_length=100)),
                ('booklets', models.JSONField()),
                ('report', models.JSONField()),
                ('left_out', models.JSONField(default=list)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='designs', to='banks.bank')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['-pk'],
                'constraints': [models.UniqueConstraint(models.F('bank'), models.F('name'), name='design_name_once')],
            },
        ),
        migrations.CreateModel(
            name='Pool',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('purpose', models.CharField(blank=True, max_length=100)),
                ('query', models.TextField(blank=True)),
                ('blueprint', models.JSONField(default=dict)),
                ('cat_settings', models.JSONField(default=dict)),
                ('revision', models.PositiveIntegerField(default=0)),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='pools', to='banks.bank')),
                ('domain', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='pools', to='banks.domain')),
                ('picked', models.ManyToManyField(related_name='pools', to='items.item')),
            ],
            options={
                'ordering': ['name'],
                'constraints': [models.UniqueConstraint(models.F('bank'), models.F('name'), name='pool_name_once')],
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
            model_name='release',
            constraint=models.CheckConstraint(condition=models.Q(('kind', 'form'), ('scale__isnull', False), _connector='OR'), name='only_a_form_lacks_a_scale'),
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

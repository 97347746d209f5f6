import django.db.models.deletion
import itembank.files
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('banks', '0001_initial'),
        ('parameters', '0001_initial'),
        ('responses', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('analyze', 'Item analysis'), ('calibrate', 'Calibration'), ('link_parameters', 'Linked parameters'), ('dif', 'DIF check'), ('positions', 'Position effects'), ('dimensions', 'Dimension check'), ('scores', 'Scores')], max_length=20)),
                ('title', models.TextField()),
                ('inputs_hash', models.CharField(max_length=64)),
                ('settings', models.JSONField()),
                ('rules', models.JSONField()),
                ('software', models.JSONField()),
                ('summary', models.JSONField()),
                ('file', itembank.files.StoredFile(max_length=200)),
                ('persons_file', itembank.files.StoredFile(blank=True, max_length=200)),
                ('started_at', models.DateTimeField()),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='runs', to='banks.bank')),
                ('batches', models.ManyToManyField(related_name='runs', to='responses.batch')),
                ('domain', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='runs', to='banks.domain')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='AdoptedEstimate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('record', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='estimate', to='parameters.parameterrecord')),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='adopted', to='analyses.run')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.AddConstraint(
            model_name='run',
            constraint=models.CheckConstraint(condition=models.Q(('kind__in', ['analyze', 'calibrate', 'link_parameters', 'dif', 'positions', 'dimensions', 'scores'])), name='run_kind'),
        ),
    ]

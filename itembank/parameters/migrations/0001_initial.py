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
            name='ParameterRecord',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('model', models.CharField(choices=[('rasch', 'Rasch'), ('2pl', '2PL'), ('3pl', '3PL')], max_length=10)),
                ('a', models.FloatField(default=1)),
                ('b', models.FloatField()),
                ('c', models.FloatField(default=0)),
                ('steps', models.JSONField(default=list)),
                ('se_a', models.FloatField(null=True)),
                ('se_b', models.FloatField(null=True)),
                ('se_c', models.FloatField(null=True)),
                ('se_steps', models.JSONField(default=list)),
                ('covariance_ab', models.FloatField(null=True)),
                ('n', models.PositiveIntegerField(null=True)),
                ('origin', models.TextField()),
                ('batches', models.JSONField(default=list)),
                ('since', models.CharField(blank=True, max_length=7)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='parameter_records', to='items.itemversion')),
            ],
        ),
        migrations.CreateModel(
            name='Adoption',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('is_current', models.BooleanField(default=True)),
                ('reason', models.TextField(blank=True)),
                ('at', models.DateTimeField(auto_now_add=True)),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='adoptions', to='items.itemversion')),
                ('record', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='adoptions', to='parameters.parameterrecord')),
            ],
        ),
        migrations.CreateModel(
            name='Scale',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('defined_by', models.TextField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('domain', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='scale', to='banks.domain')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='ScaleState',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('mean', models.FloatField(default=0)),
                ('variance', models.FloatField(default=1)),
                ('position_effects', models.JSONField(default=list)),
                ('reporting_mean', models.FloatField(default=500)),
                ('reporting_sd', models.FloatField(default=100)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('scale', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='states', to='parameters.scale')),
            ],
        ),
        migrations.AddIndex(
            model_name='parameterrecord',
            index=models.Index(models.F('a'), name='record_by_a'),
        ),
        migrations.AddIndex(
            model_name='parameterrecord',
            index=models.Index(models.F('b'), name='record_by_b'),
        ),
        migrations.AddIndex(
            model_name='parameterrecord',
            index=models.Index(models.F('n'), name='record_by_n'),
        ),
        migrations.AddConstraint(
            model_name='parameterrecord',
            constraint=models.CheckConstraint(condition=models.Q(('a__gt', 0)), name='slope_positive'),
        ),
        migrations.AddConstraint(
            model_name='parameterrecord',
            constraint=models.CheckConstraint(condition=models.Q(('c__gte', 0), ('c__lt', 1)), name='guessing_is_a_chance'),
        ),
        migrations.AddConstraint(
            model_name='parameterrecord',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('a', 1), ('c', 0), ('model', 'rasch')), models.Q(('c', 0), ('model', '2pl')), ('model', '3pl'), _connector='OR'), name='parameters_fit_model'),
        ),
        migrations.AddConstraint(
            model_name='parameterrecord',
            constraint=models.CheckConstraint(condition=models.Q(('se_a__gt', 0), ('se_b__gt', 0), ('se_c__gt', 0)), name='errors_positive'),
        ),
        migrations.AddConstraint(
            model_name='adoption',
            constraint=models.UniqueConstraint(models.F('version'), condition=models.Q(('is_current', True)), name='one_current_adoption'),
        ),
        migrations.AddConstraint(
            model_name='scalestate',
            constraint=models.CheckConstraint(condition=models.Q(('reporting_sd__gt', 0), ('variance__gt', 0)), name='scale_has_spread'),
        ),
    ]

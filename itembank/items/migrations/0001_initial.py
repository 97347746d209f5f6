import django.db.models.deletion
import itembank.files
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('banks', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Item',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('position', models.PositiveIntegerField(default=1)),
                ('source_id', models.CharField(blank=True, max_length=200)),
                ('source', models.TextField(blank=True)),
                ('origin', models.JSONField(default=dict)),
                ('band', models.PositiveSmallIntegerField(choices=[(1, 'Very easy'), (2, 'Easy'), (3, 'Medium'), (4, 'Hard'), (5, 'Very hard')], null=True)),
                ('expected_seconds', models.PositiveIntegerField(null=True)),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='items', to='banks.bank')),
                ('domain', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='items', to='banks.domain')),
                ('enemies', models.ManyToManyField(to='items.item')),
            ],
        ),
        migrations.CreateModel(
            name='CustomField',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=60)),
                ('kind', models.CharField(choices=[('text', 'Text'), ('choice', 'One of a list'), ('number', 'Number'), ('date', 'Date')], max_length=10)),
                ('choices', models.JSONField(default=list)),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='custom_fields', to='banks.bank')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='DraftSave',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('revision', models.PositiveIntegerField()),
                ('imported', models.BooleanField()),
                ('snapshot', models.JSONField()),
                ('at', models.DateTimeField(auto_now_add=True)),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='SearchEntry',
            fields=[
                ('item', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, primary_key=True, related_name='+', serialize=False, to='items.item')),
                ('text', models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name='FieldValue',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.CharField(max_length=300)),
                ('folded', models.TextField()),
                ('number', models.FloatField(null=True)),
                ('field', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='entries', to='items.customfield')),
                ('item', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='field_values', to='items.item')),
            ],
        ),
        migrations.CreateModel(
            name='ItemTemplate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='templates', to='banks.bank')),
                ('model', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='templates', to='items.draftsave')),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='ItemVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('edition', models.PositiveIntegerField()),
                ('structured_id', models.CharField(max_length=120)),
                ('is_latest', models.BooleanField(default=True)),
                ('status', models.CharField(choices=[('draft', 'Draft'), ('in_review', 'In review'), ('changes_requested', 'Changes requested'), ('approved', 'Approved'), ('retired', 'Retired')], default='draft', max_length=20)),
                ('frozen', models.BooleanField(default=False)),
                ('revision', models.PositiveIntegerField(default=1)),
                ('title', models.TextField(blank=True)),
                ('data', models.JSONField()),
                ('format', models.CharField(blank=True, choices=[('single_choice', 'Single choice'), ('multiple_choice', 'Multiple choice'), ('matrix', 'Matrix'), ('short_answer', 'Short answer'), ('essay', 'Essay')], max_length=20)),
                ('max_score', models.PositiveSmallIntegerField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('place', models.BigIntegerField()),
                ('sort_title', models.CharField(max_length=40)),
                ('saved_at', models.DateTimeField()),
                ('bank', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='banks.bank')),
                ('demand', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='versions', to='banks.demand')),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='versions', to='items.item')),
                ('subdomain', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='versions', to='banks.subdomain')),
            ],
        ),
        migrations.CreateModel(
            name='IssuedId',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.CharField(max_length=120)),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='issued_ids', to='banks.bank')),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='issued_ids', to='items.itemversion')),
            ],
        ),
        migrations.AddField(
            model_name='draftsave',
            name='version',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='saves', to='items.itemversion'),
        ),
        migrations.CreateModel(
            name='Media',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=80)),
                ('file', itembank.files.StoredFile(max_length=200)),
                ('source', models.TextField(blank=True)),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='media', to='banks.bank')),
            ],
        ),
        migrations.CreateModel(
            name='MediaUse',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('media', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='uses', to='items.media')),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='media_uses', to='items.itemversion')),
            ],
        ),
        migrations.CreateModel(
            name='Rights',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('holder', models.TextField(blank=True)),
                ('licence', models.TextField(blank=True)),
                ('purposes', models.JSONField(default=list)),
                ('until', models.DateField(null=True)),
                ('evidence', models.TextField(blank=True)),
                ('revision', models.PositiveIntegerField(default=1)),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='rights', to='banks.bank')),
            ],
        ),
        migrations.AddField(
            model_name='media',
            name='rights',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='media', to='items.rights'),
        ),
        migrations.AddField(
            model_name='item',
            name='rights',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='items', to='items.rights'),
        ),
        migrations.CreateModel(
            name='EvidenceFile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('file', itembank.files.StoredFile(max_length=200)),
                ('size', models.PositiveIntegerField()),
                ('at', models.DateTimeField(auto_now_add=True)),
                ('rights', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='files', to='items.rights')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='SavedView',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=60)),
                ('query', models.TextField(blank=True)),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='saved_views', to='banks.bank')),
                ('owner', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Stimulus',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='stimuli', to='banks.bank')),
            ],
        ),
        migrations.CreateModel(
            name='StimulusVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('title', models.TextField()),
                ('pages', models.JSONField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('stimulus', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='versions', to='items.stimulus')),
            ],
        ),
        migrations.AddField(
            model_name='itemversion',
            name='stimulus',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='pinned_by', to='items.stimulusversion'),
        ),
        migrations.CreateModel(
            name='Tag',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=60)),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='tags', to='banks.bank')),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.AddField(
            model_name='item',
            name='tags',
            field=models.ManyToManyField(related_name='items', to='items.tag'),
        ),
        migrations.CreateModel(
            name='WordingMark',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('value', models.BigIntegerField()),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='items.item')),
            ],
        ),
        migrations.CreateModel(
            name='WorkingCopy',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('subject', models.CharField(max_length=40)),
                ('base', models.PositiveBigIntegerField(null=True)),
                ('sheet', models.JSONField()),
                ('at', models.DateTimeField(auto_now_add=True)),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='working_copies', to='banks.bank')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.AddConstraint(
            model_name='customfield',
            constraint=models.UniqueConstraint(models.F('bank'), models.F('name'), name='custom_field_once'),
        ),
        migrations.AddIndex(
            model_name='fieldvalue',
            index=models.Index(fields=['field', 'folded', 'item'], name='field_value_by_folded'),
        ),
        migrations.AddIndex(
            model_name='fieldvalue',
            index=models.Index(fields=['field', 'number', 'item'], name='field_value_by_number'),
        ),
        migrations.AddConstraint(
            model_name='fieldvalue',
            constraint=models.UniqueConstraint(models.F('item'), models.F('field'), name='field_value_once'),
        ),
        migrations.AddConstraint(
            model_name='itemtemplate',
            constraint=models.UniqueConstraint(models.F('bank'), models.F('name'), name='template_name_once'),
        ),
        migrations.AddConstraint(
            model_name='issuedid',
            constraint=models.UniqueConstraint(models.F('bank'), models.F('text'), name='id_issued_once'),
        ),
        migrations.AddIndex(
            model_name='draftsave',
            index=models.Index(models.F('user'), models.F('version'), name='save_by_author'),
        ),
        migrations.AddConstraint(
            model_name='draftsave',
            constraint=models.UniqueConstraint(models.F('version'), models.F('revision'), name='revision_once'),
        ),
        migrations.AddConstraint(
            model_name='mediause',
            constraint=models.UniqueConstraint(models.F('version'), models.F('media'), name='media_use_once'),
        ),
        migrations.AddConstraint(
            model_name='media',
            constraint=models.UniqueConstraint(models.F('bank'), models.F('name'), name='media_once'),
        ),
        migrations.AddConstraint(
            model_name='stimulusversion',
            constraint=models.UniqueConstraint(models.F('stimulus'), models.F('number'), name='stimulus_version_once'),
        ),
        migrations.AddIndex(
            model_name='itemversion',
            index=models.Index(condition=models.Q(('is_latest', True)), fields=['bank', 'place', 'item', 'status', 'format', 'subdomain', 'demand', 'is_latest'], name='latest_by_place'),
        ),
        migrations.AddIndex(
            model_name='itemversion',
            index=models.Index(condition=models.Q(('is_latest', True)), fields=['bank', 'sort_title', 'item', 'status', 'format', 'subdomain', 'demand', 'is_latest'], name='latest_by_sort_title'),
        ),
        migrations.AddIndex(
            model_name='itemversion',
            index=models.Index(condition=models.Q(('is_latest', True)), fields=['bank', 'saved_at', 'item', 'status', 'format', 'subdomain', 'demand', 'is_latest'], name='latest_by_saved_at'),
        ),
        migrations.AddConstraint(
            model_name='itemversion',
            constraint=models.UniqueConstraint(models.F('item'), models.F('number'), name='version_number_once'),
        ),
        migrations.AddConstraint(
            model_name='itemversion',
            constraint=models.UniqueConstraint(models.F('item'), condition=models.Q(('is_latest', True)), name='one_latest_version'),
        ),
        migrations.AddConstraint(
            model_name='itemversion',
            constraint=models.CheckConstraint(condition=models.Q(('status__in', ['draft', 'in_review', 'changes_requested', 'approved', 'retired'])), name='version_status'),
        ),
        migrations.AddConstraint(
            model_name='itemversion',
            constraint=models.CheckConstraint(condition=models.Q(('format__in', ['', 'single_choice', 'multiple_choice', 'matrix', 'short_answer', 'essay'])), name='version_format'),
        ),
        migrations.AddConstraint(
            model_name='itemversion',
            constraint=models.CheckConstraint(condition=models.Q(('frozen', True), models.Q(('is_latest', True), ('status__in', ('draft', 'in_review', 'changes_requested'))), _connector='OR'), name='only_latest_draft_is_open'),
        ),
        migrations.AddConstraint(
            model_name='itemversion',
            constraint=models.CheckConstraint(condition=models.Q(('edition__lte', models.F('number'))), name='version_edition'),
        ),
        migrations.AddConstraint(
            model_name='itemversion',
            constraint=models.CheckConstraint(condition=models.Q(('max_score__range', (1, 50))), name='version_max_score'),
        ),
        migrations.AddConstraint(
            model_name='tag',
            constraint=models.UniqueConstraint(models.F('bank'), models.F('name'), name='tag_once'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(models.F('bank'), models.F('band'), name='item_by_band'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(models.F('bank'), models.F('expected_seconds'), name='item_by_time'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(models.F('rights'), condition=models.Q(('source__gt', '')), name='outside_item_by_rights'),
        ),
        migrations.AddConstraint(
            model_name='item',
            constraint=models.CheckConstraint(condition=models.Q(('band__range', (1, 5))), name='item_band'),
        ),
        migrations.AddConstraint(
            model_name='item',
            constraint=models.UniqueConstraint(models.F('domain'), models.F('number'), models.F('position'), name='item_number_once'),
        ),
        migrations.AddConstraint(
            model_name='item',
            constraint=models.UniqueConstraint(models.F('bank'), models.F('source_id'), condition=models.Q(('source_id', ''), _negated=True), name='source_id_once'),
        ),
        migrations.AddIndex(
            model_name='wordingmark',
            index=models.Index(fields=['value', 'item'], name='wording_mark_holders'),
        ),
    ]

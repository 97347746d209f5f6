"""Settings. With no environment variables this is the embedded mode: SQLite and no broker."""

from importlib import resources
from pathlib import Path

import environ

from itembank import home

env = environ.Env()
env.prefix = "ITEMBANK_"

PACKAGE = Path(__file__).resolve().parent
HOME = home.locate()
SECRET_KEY = env.str("SECRET_KEY", "") or home.secret_key(HOME)
DEBUG = env.bool("DEBUG", False)
ALLOWED_HOSTS = env.list("ALLOWED_HOSTS", default=["localhost", "127.0.0.1", "[::1]"])

INSTALLED_APPS = [
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "itembank.accounts",
    "itembank.banks",
    "itembank.jobs",
    "itembank.items",
    "itembank.parameters",
    "itembank.reviews",
    "itembank.responses",
    "itembank.analyses",
    "itembank.drift",
    "itembank.pools",
    "itembank.simulations",
    "itembank.imports",
    "itembank.pages",
    "itembank.commands",
    "exports",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "itembank.pages.middleware.keep_secret",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "itembank.pages.middleware.RefusalMiddleware",
]
ROOT_URLCONF = "itembank.urls"
WSGI_APPLICATION = "itembank.wsgi.application"

if env.str("DATABASE_URL", ""):
    if not env.str("DATABASE_URL").startswith(("postgres", "psql", "pgsql", "sqlite")):
        raise ValueError("ITEMBANK_DATABASE_URL must look like postgres://USER:PASSWORD@HOST/NAME.")
    DATABASES = {"default": env.db("DATABASE_URL")}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": home.database(HOME)}}
# Each thread keeps its connection, since opening one costs more than most requests' queries.
DATABASES["default"] = {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True} | DATABASES["default"]
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Writers queue for the lock when they begin; readers are never held up.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 120,
        # With the usual 2 MB of cache, a large import writes its indexes' pages over and over.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-49152",
    }
else:
    # Compiling a list's query takes PostgreSQL far longer than running it.
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("options", "-c jit=off")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "itembank.accounts.adapters.Accounts"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
# A whole school may share one address, so the tight limit is the one for each account.
ACCOUNT_RATE_LIMITS = {"login": "300/m/ip", "login_failed": "30/m/ip,5/5m/key"}
ALLAUTH_TRUSTED_PROXY_COUNT = env.int("TRUSTED_PROXIES", 0)
MFA_TOTP_ISSUER = "itembank"
MFA_TOTP_TOLERANCE = 1
OIDC_URL = env.str("OIDC_URL", "").rstrip("/")
OIDC_NAME = env.str("OIDC_NAME", "single sign-on") if OIDC_URL else ""
if OIDC_URL:  # it loads an HTTP client into every command
    INSTALLED_APPS.append("allauth.socialaccount.providers.openid_connect")
OIDC_SIGN_UP = env.bool("OIDC_SIGN_UP", False)
SOCIALACCOUNT_ADAPTER = "itembank.accounts.adapters.ProviderAccounts"
SOCIALACCOUNT_REAUTHENTICATION_REQUIRED = True
SOCIALACCOUNT_PROVIDERS = {
    "openid_connect": {
        "provider_class": "itembank.accounts.adapters.Provider",
        "OAUTH_PKCE_ENABLED": True,
        "SCOPE": ["openid", "profile"],
        "APPS": [
            {
                "provider_id": "oidc",
                "name": OIDC_NAME,
                "client_id": env.str("OIDC_CLIENT_ID"),
                "secret": env.str("OIDC_CLIENT_SECRET"),
                "settings": {"server_url": OIDC_URL},
            }
        ]
        if OIDC_URL
        else [],
    }
}
CACHES = {
    # Sign-in attempts and spent codes, in the database so that every process counts together.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "sign_in_attempts",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    "requests": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
    # The menu, whose twenty addresses are a fifth of the work of a small page.
    "template_fragments": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "LOCATION": "fragments",
    },
}
API_RATE = env.int("API_RATE", 3000)  # requests a minute, for each account and web process
# Cookies ignore the port, so Django's usual names would collide with other local sites.
SESSION_COOKIE_NAME = "itembank_session"
CSRF_COOKIE_NAME = "itembank_csrf"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
HTTPS = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = env.bool("HTTPS", False)
SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = HTTPS
SECURE_HSTS_SECONDS = 365 * 86400 if HTTPS else 0
SILENCED_SYSTEM_CHECKS = ["security.W021"]  # the browsers' preload list is the domain owner's call

URL = env.str("URL", "").rstrip("/")  # as users reach the server, for links in e-mail
SENDS_EMAIL = bool(env.str("EMAIL_URL", ""))
if SENDS_EMAIL:
    vars().update(env.email_url("EMAIL_URL"))
DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", "itembank@localhost")
EMAIL_TIMEOUT = 20

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English")]
TIME_ZONE = env.str("TIME_ZONE", "UTC")

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # The wheel carries the templates inside the package; a checkout has them beside it.
        "DIRS": [PACKAGE / "templates", PACKAGE.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "itembank.pages.notices.unread",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.contrib.humanize.templatetags.humanize",
                "itembank.pages.parts",
            ],
        },
    }
]
FORM_RENDERER = "itembank.pages.rendering.FormRenderer"
STATIC_URL = "static/"
# Only its build of the editor is used. As an app it would load Django's admin in every command.
STATICFILES_DIRS = [Path(str(resources.files("django_prose_editor"))) / "static"]
WHITENOISE_USE_FINDERS = True

# Never served as static files: every read passes a permission check.
MEDIA_ROOT = HOME / "files"
STORAGES: dict[str, dict] = {
    "default": {"BACKEND": "itembank.files.Folder"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if S3_BUCKET := env.str("S3_BUCKET", ""):
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "bucket_name": S3_BUCKET,
            "endpoint_url": env.str("S3_ENDPOINT_URL", "") or None,
            "region_name": env.str("S3_REGION", "") or None,
            "access_key": env.str("S3_ACCESS_KEY", "") or None,
            "secret_key": env.str("S3_SECRET_KEY", "") or None,
            "file_overwrite": False,
        },
    }
LEFTOVER_SECONDS = env.float("LEFTOVER_SECONDS", 900)  # then a killed process's files are cleared
MAX_UPLOAD_BYTES = 512 * 2**20
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 2**20  # of a request, apart from its files
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000  # a tick for each item of the largest calibration

EMBEDDED = not env.str("BROKER_URL", "")
CELERY_BROKER_URL = "memory://localhost/" if EMBEDDED else env.str("BROKER_URL")
CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.1} if EMBEDDED else {}
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_IMPORTS = ["itembank.jobs.tasks", "itembank.loop.tasks", "itembank.backups.tasks"]
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True  # spares ours, acknowledged early
CELERY_TASK_DEFAULT_QUEUE = "imports"
CELERY_BEAT_SYNC_EVERY = 1  # the age of its file shows that beat is alive
# Without a heartbeat for so long, a job's worker counts as dead.
JOB_SILENCE_SECONDS = env.float("JOB_SILENCE_SECONDS", 90)
CELERY_BEAT_SCHEDULE = {
    "recover-jobs": {"task": "itembank.recover_jobs", "schedule": JOB_SILENCE_SECONDS / 3},
    "clear-leftovers": {"task": "itembank.clear_leftovers", "schedule": LEFTOVER_SECONDS / 3},
    "clear-unused": {"task": "itembank.clear_unused", "schedule": 3600},
    "keep-schedules": {"task": "itembank.keep_schedules", "schedule": 60},
}

IMPORT_JOBS = {
    *("import_items", "preview_items", "draw_slides", "confirm_items"),
    *("import_responses", "preview_responses", "confirm_responses"),
}
# Named, not imported, so that starting a job loads no numerical library.
JOB_HANDLERS = {
    "import_items": "itembank.imports.items.run_import",
    "import_responses": "itembank.loop.batches.run_import",
    "preview_items": "itembank.imports.flow.items.run_preview",
    "draw_slides": "itembank.imports.flow.items.run_drawing",
    "confirm_items": "itembank.imports.flow.items.run_confirmed",
    "preview_responses": "itembank.imports.flow.responses.run_preview",
    "confirm_responses": "itembank.loop.batches.run_confirmed",
    "calibrate": "itembank.loop.calibrations.run_calibration",
    "link_parameters": "itembank.loop.parameter_tables.run_linking",
    "analyze": "itembank.analyses.classical.run",
    "dif": "itembank.analyses.differential.run",
    "positions": "itembank.analyses.positions.run",
    "dimensions": "itembank.analyses.dimensions.run",
    "scores": "itembank.analyses.scores.run",
    "design_pilot": "itembank.loop.designs.run_pilot",
    "assemble": "itembank.loop.designs.run_assembly",
    "check_drift": "itembank.drift.watch.run_check",
    "back_up": "itembank.backups.downloads.run",
    "bulk_edit": "itembank.loop.bulk_jobs.run",
    "release": "itembank.loop.release_jobs.run",
    "simulate": "itembank.simulations.running.run",
    "maintain": "itembank.loop.maintenance.run_maintenance",
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "itembank.api.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["itembank.api.guards.WithinScope"],
    "DEFAULT_THROTTLE_CLASSES": ["itembank.api.guards.Rate"],
    "DEFAULT_PARSER_CLASSES": [
        "itembank.api.guards.JsonParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "DEFAULT_SCHEMA_CLASS": "itembank.api.schema.Summarised",
    "EXCEPTION_HANDLER": "itembank.api.errors.handle_exception",
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "itembank.api.negotiation.AcceptAnything",
    "PAGE_SIZE": 200,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "itembank",
    "VERSION": "1",
    "TAGS": [  # in the order of the loop
        {"name": name}
        for name in (
            *("banks", "planning", "items", "shared stimuli", "finding", "review", "rights"),
            *("designs", "responses", "analyses", "simulations", "pools", "releases", "drift"),
            *("tasks", "jobs", "administration"),
        )
    ],
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "POSTPROCESSING_HOOKS": [],  # choices stay with their field, so their names cannot collide
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "discreet": {
            "class": "itembank.logs.Formatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}

"""Settings, from the environment. docs/running.md lists the variables."""

import os
from typing import Any

import dj_database_url

from annotator.errors import UserError
from annotator.formats import limits
from annotator.tuning import tune_process
from webapp import environment
from webapp.home import prepare_home, secret_key

SUTURE_HOME = prepare_home()
SUTURE_ENCODER = os.environ.get("SUTURE_ENCODER") or None
SUTURE_EMBEDDER = os.environ.get("SUTURE_EMBEDDER") or None
SUTURE_DEVICE = environment.device()  # ml reads the variable itself; a wrong value stops here
tune_process()

DEBUG = False
SECRET_KEY = os.environ.get("SUTURE_SECRET_KEY") or secret_key(SUTURE_HOME)
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *os.environ.get("SUTURE_ALLOWED_HOSTS", "").replace(",", " ").split(),
]

SUTURE_URL, _host = environment.site()
SUTURE_PROXY = os.environ.get("SUTURE_PROXY") or "127.0.0.1"
SUTURE_IDLE_MINUTES = environment.number("SUTURE_IDLE_MINUTES", 30 if SUTURE_URL else 0)
SUTURE_OIDC = environment.identity_provider()
if SUTURE_URL:
    ALLOWED_HOSTS.append(_host)
    CSRF_TRUSTED_ORIGINS = [SUTURE_URL]
if SUTURE_URL.startswith("https:"):
    # Waitress takes the scheme from the proxy's header, and so Django needs none.
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = SUTURE_URL.removeprefix("https://")
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "annotator.commands",  # first, since its changepassword stands in for Django's
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "annotator.accounts",
    "annotator.annotations",
    "annotator.assignment",
    "annotator.audit",
    "annotator.coding",
    "annotator.comparison",
    "annotator.corpus",
    "annotator.jobs",
    "annotator.learning",
    "annotator.results",
    "annotator.search",
    "annotator.team",
    "annotator.terminology",
    "webapp",
]
MIDDLEWARE = [
    "webapp.health.answer_probes",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "webapp.logs.log_requests",
    "webapp.middleware.keep_private",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "annotator.accounts.session_timeout.end_idle_logins",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "webapp.middleware.NameStorageFaults",
]
ROOT_URLCONF = "webapp.urls"
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
USE_I18N = False
TIME_ZONE = "UTC"

# Served from the installed packages as they are, so there is no collectstatic step.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0

DATABASES: dict[str, Any]
if _url := os.environ.get("DATABASE_URL"):
    if not _url.startswith(("postgres://", "postgresql://")):
        raise UserError("DATABASE_URL must start with postgresql://. Unset it to use SQLite.")
    DATABASES = {"default": dj_database_url.parse(_url, conn_max_age=60, conn_health_checks=True)}
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
else:
    DATABASES = {
        "default": {
            "ENGINE": "webapp.sqlite",
            "NAME": SUTURE_HOME / "suture.sqlite3",
            # IMMEDIATE makes a writer wait at BEGIN, where waiting works, and not half-way.
            "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 30},
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "team.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = "login"
# Cookies are shared by every port of localhost, so the default names would meet other apps'.
SESSION_COOKIE_NAME = "suture_session"
CSRF_COOKIE_NAME = "suture_csrf"
SESSION_ENGINE = "annotator.accounts.sessions"

DATA_UPLOAD_MAX_MEMORY_SIZE = limits.FILE_BYTES

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "rest_framework.authentication.SessionAuthentication",
        "annotator.accounts.tokens.TokenAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "annotator.api.views.handle_exception",
    "URL_FORMAT_OVERRIDE": None,  # an export has a `format` of its own
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Suture API",
    "DESCRIPTION": "Offsets are half-open and count Unicode code points.",
    "VERSION": "1",
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": r"/api/v1/(projects/\{project_id\}/(?=.))?",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "webapp.api_errors.describe_refusals",
    ],
    "ENUM_NAME_OVERRIDES": {
        "Status": "annotator.corpus.models.Status",
        "Role": "annotator.accounts.models.Role",
        "System": "ml.systems.NAMES",
        "Action": "annotator.audit.models.Action",
        "DetailKind": "annotator.annotations.models.DetailKind",
        "SuggestedKind": "annotator.api.editing.serializers.SUGGESTED_KINDS",
        "DocumentState": "annotator.corpus.models.DocumentState",
        "BulkOutcome": "annotator.annotations.models.BulkOutcome",
        "JobState": "annotator.jobs.models.State",
        "TemplateName": "annotator.projects.templates.NAMES",
        "ExportFormat": "annotator.formats.export_files.FORMAT_NAMES",
        "TableFormat": "annotator.api.results.serializers.FILE_FORMATS",
        "WordingKind": "annotator.search.wording.KINDS",
        "AxisKind": "annotator.results.question.KINDS",
        "ChangeAction": "annotator.api.search.mentions.ACTIONS",
        "Meaning": "annotator.corpus.models.Meaning",
        "Outcome": "annotator.corpus.models.Outcome",
    },
}

BROKER_FILE = SUTURE_HOME / "broker.sqlite3"
CELERY_BROKER_URL = os.environ.get("REDIS_URL") or f"sqla+sqlite:///{BROKER_FILE}"

_is_json = environment.choice("SUTURE_LOG_FORMAT", "text", "json") == "json"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "textless": {
            "()": f"webapp.logs.{'Json' if _is_json else 'Textless'}Formatter",
            "fmt": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "textless"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
        "urllib3": {"level": "ERROR"},  # it quotes addresses, which hold what was searched for
        **{x: {"level": "INFO" if _is_json else "WARNING"} for x in ("annotator", "webapp")},
    },
}

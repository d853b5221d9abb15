"""Settings, all from the environment. docs/operations.md lists the variables."""

import zlib
from pathlib import Path
from urllib.parse import urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import lazy

from accordant import __version__, sign_in_settings
from accordant.home import DATABASE, stored_secret_key

env = environ.Env()

ACCORDANT_HOME = Path(env.str("ACCORDANT_HOME", "") or platformdirs.user_data_dir("accordant")).absolute()
REDIS_URL = env.str("REDIS_URL", "")
if REDIS_URL and not REDIS_URL.startswith(("redis://", "rediss://")):
    raise ImproperlyConfigured("REDIS_URL must look like redis://HOST:6379/0.")
# Seconds without a heartbeat after which a worker is taken for dead.
WORKER_TIMEOUT = env.float("ACCORDANT_WORKER_TIMEOUT", 30)
# A job takes this lock before it writes. It is named here because `jobs` lies under `projects`.
JOB_LOCK = "projects.jobs.lock_project_of"
# A worker calls these when it starts and then hourly, and is likewise under their apps.
CHORES = [
    "exchange.importing.holding.clear_abandoned",
    "search.indexing.index_all_soon",
    "search.marks.indexing.catch_up_all_soon",
]
# It calls these five times a second.
WATCHES = ["agreement.current.noticing.notice_changes"]
# A round can start from gold. This is named here because `annotation` lies under `curation`.
GOLD_SPANS = "curation.given.gold_spans"
GOLD_KEYS = "curation.keys.gold_keys"
SCORED_PROGRAMS = "predictions.programs.Programs"
EMBEDDING_MODEL = env.str("ACCORDANT_EMBEDDING_MODEL", "")
SPACY_PIPELINE = env.str("ACCORDANT_SPACY_PIPELINE", "")

# A wheel carries templates/, static/ and docs/ inside this package; a checkout has them beside it.
PACKAGE_DIR = Path(__file__).resolve().parent
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent

# Lazy, so that the commands that need no database write nothing to disk.
SECRET_KEY = env.str("ACCORDANT_SECRET_KEY", "") or lazy(stored_secret_key, str)(ACCORDANT_HOME)
DEBUG = env.bool("ACCORDANT_DEBUG", False)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("ACCORDANT_HOSTS", default=[])]

# Where a team reaches Accordant, through a proxy that speaks HTTPS.
PUBLIC_URL = env.str("ACCORDANT_URL", "").strip().lower().removesuffix("/").removesuffix(":443")
if PUBLIC_URL:
    address = urlsplit(PUBLIC_URL)
    if not address.hostname or f"https://{address.netloc}" != PUBLIC_URL or "@" in PUBLIC_URL:
        raise ImproperlyConfigured("ACCORDANT_URL must look like https://annotate.example.org, with no path.")
    if DEBUG:
        raise ImproperlyConfigured("ACCORDANT_DEBUG would show the internet your data. Unset it.")
    ALLOWED_HOSTS.append(address.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = address.netloc
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS for subdomains and the preload list bind sites that are not ours: the domain's owner decides.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

# Whether requests can come from other computers. `serve --host` sets it too.
ADMITS_OTHERS = bool(PUBLIC_URL or env.list("ACCORDANT_HOSTS", default=[]))

if database_url := env.str("DATABASE_URL", ""):
    if not database_url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured("DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/NAME.")
    DATABASES = {"default": {**env.db("DATABASE_URL"), "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
    # Compiling a query on a large round takes longer than running it.
    DATABASES["default"]["OPTIONS"].setdefault("options", "-c jit=off")
else:
    DATABASES = {
        "default": {
            "ENGINE": "accordant.sqlite",
            "NAME": ACCORDANT_HOME / DATABASE,
            "CONN_MAX_AGE": 600,
            "OPTIONS": {
                # A deferred transaction that starts to write fails at once instead of waiting its turn.
                "transaction_mode": "IMMEDIATE",
                "timeout": 60,
                "init_command": (
                    # A commit outlasts a loss of power, on macOS too.
                    "PRAGMA synchronous=EXTRA; PRAGMA fullfsync=ON; "
                    # WAL can lose commits before SQLite 3.51.3, and does not work in a network folder.
                    "PRAGMA journal_mode=DELETE; "
                    # Under the usual 2 MB, a query on a large round reads the same pages over and over.
                    "PRAGMA cache_size=-16000; "
                    # A large write keeps up to this many pages in memory, and so shuts no reader out.
                    "PRAGMA cache_spill=80000"
                ),
            },
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "accordant",
    "quantification",
    "predictions",
    "search",
    "curation",
    "exchange",
    "agreement",
    "annotation",
    "guidelines",
    "projects",
    "jobs",
    "common",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "accordant.health.middleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "projects.single_sign_on.sessions.middleware",
    "accordant.sent_forms.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "common.middleware.PageMiddleware",
    "accordant.first_account.Guard",
    "projects.log.middleware",
    "projects.browsers.middleware",
    "accordant.sent_forms.middleware",
]
SESSION_ENGINE = "accordant.sessions"
CSRF_FAILURE_VIEW = "accordant.sent_forms.csrf_failure"

ROOT_URLCONF = "accordant.urls"
WSGI_APPLICATION = "accordant.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "common.direction.Templates",
        "NAME": "django",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "common.filters",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "projects.single_sign_on.newcomers.ways_to_sign_in",
                "accordant.manual.help.help_links",
            ],
        },
    }
]

STATICFILES_DIRS = [ASSETS_DIR / "static"]
# The address changes with the files, so a browser can keep them without asking. A hash in each file's name
# would need a build step, since modules import one another by name.
_static_files = sorted(filter(Path.is_file, STATICFILES_DIRS[0].rglob("*")))
STATIC_URL = f"/static/{zlib.crc32(b''.join(map(Path.read_bytes, _static_files))):08x}/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 7 * 24 * 3600

AUTH_USER_MODEL = "projects.User"
# A password that was stored with PBKDF2 is hashed anew when its owner next signs in.
PASSWORD_HASHERS = ["projects.hashers.Argon2id", "django.contrib.auth.hashers.PBKDF2PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
PASSWORD_RESET_TIMEOUT = 24 * 3600
SENDS_MAIL = bool(env.str("EMAIL_URL", ""))
if SENDS_MAIL:
    vars().update(sign_in_settings.mail(env))
OIDC_PROVIDER = sign_in_settings.provider(env)
ALLOWS_PASSWORDS = sign_in_settings.allows_passwords(env)
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"

TIME_ZONE = env.str("ACCORDANT_TIME_ZONE", "UTC")
USE_I18N = False
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
DATA_UPLOAD_MAX_NUMBER_FILES = 5_000

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "projects.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_METADATA_CLASS": None,  # The schema says what OPTIONS would.
    "DEFAULT_PAGINATION_CLASS": "common.api.Pages",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PERMISSION_CLASSES": [
        "rest_framework.permissions.IsAuthenticated",
        "common.known_keys.KnownKeysOnly",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "common.api.error_response",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Accordant",
    "VERSION": __version__,
    "DESCRIPTION": "Make a token on your account's page, and send it as `Authorization: Bearer TOKEN`.",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [
        "accordant.api_docs.add_errors",
        "accordant.api_docs.add_summaries",
        "accordant.api_docs.leave_forms_empty",
    ],
    "SERVE_PERMISSIONS": ["common.known_keys.KnownKeysOnly"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}

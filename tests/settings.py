"""The product's settings, in a data folder that goes when the tests end."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("SUTURE_")]:
    del os.environ[name]
for name in ("DATABASE_URL", "REDIS_URL"):
    os.environ.pop(name, None)
os.environ["SUTURE_HOME"] = tempfile.mkdtemp(prefix="suture-tests-")
atexit.register(shutil.rmtree, os.environ["SUTURE_HOME"], ignore_errors=True)

from webapp.settings import *  # noqa: E402, F403
from webapp.settings import DATABASES, SUTURE_HOME  # noqa: E402

# A file, so that threads meet SQLite's real locking.
DATABASES["default"]["TEST"] = {"NAME": SUTURE_HOME / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

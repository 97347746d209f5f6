import atexit
import gc
import os
import shutil
import tempfile

gc.set_threshold(50_000)  # as the `itembank` command does
# The cores are taken by the other workers, and BLAS threads spin while they wait for one.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["ITEMBANK_HOME"] = tempfile.mkdtemp(prefix="itembank-tests-")
os.environ.pop("ITEMBANK_BROKER_URL", None)
# Only a database that was named for the tests, never the one that this shell administers.
os.environ["ITEMBANK_DATABASE_URL"] = os.environ.get("ITEMBANK_TEST_DATABASE_URL", "")
atexit.register(shutil.rmtree, os.environ["ITEMBANK_HOME"], ignore_errors=True)

from itembank.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
API_RATE = 10**6  # the count outlives a test, and the accounts' numbers repeat
WHITENOISE_AUTOREFRESH = True

"""Reading settings from the environment. A wrong one stops Suture, and is named."""

import os
import re
from urllib.parse import urlsplit

from annotator.errors import UserError
from ml.device_setting import device_setting
from ml.errors import ModelError

_SITE = re.compile(r"(https?)://([a-z0-9._-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?/?")
_USUAL_PORTS = {"http": ":80", "https": ":443"}


def _value(name: str) -> str:
    return os.environ.get(name, "").strip()


def number(name: str, default: int) -> int:
    if not re.fullmatch("[0-9]{0,9}", value := _value(name)):
        raise UserError(f"{name} must be a whole number, and is “{value}”.")
    return int(value or default)


def choice(name: str, default: str, *others: str) -> str:
    if (value := _value(name).lower() or default) not in (default, *others):
        raise UserError(f"{name} must be {' or '.join([default, *others])}, and is “{value}”.")
    return value


def device() -> str:
    try:
        return device_setting()
    except ModelError as error:
        raise UserError(str(error)) from None


def site() -> tuple[str, str]:
    """The origin as a browser spells it, and its host. Both are empty if there is none."""
    if not (value := _value("SUTURE_URL").lower()):
        return "", ""
    if not (found := _SITE.fullmatch(value)):
        raise UserError("SUTURE_URL must have a host and no path: https://suture.example.org")
    scheme, host, port = found.groups("")
    return f"{scheme}://{host}{'' if port == _USUAL_PORTS[scheme] else port}", host


def identity_provider() -> dict[str, str]:
    names = {key: f"SUTURE_OIDC_{key.upper()}" for key in ("issuer", "client_id", "client_secret")}
    given = {key: _value(name) for key, name in names.items()}
    if not any(given.values()):
        return {}
    if missing := [names[key] for key, value in given.items() if not value]:
        raise UserError(f"Single sign-on also needs {' and '.join(missing)}.")
    issuer = urlsplit(given["issuer"])
    if issuer.scheme != "https" and issuer.hostname not in ("localhost", "127.0.0.1"):
        raise UserError("SUTURE_OIDC_ISSUER must start with https://.")
    return given

"""What happens at every login, however it came about."""

import time
from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class TeamConfig(AppConfig):
    name = "annotator.team"
    label = "logins"  # "team" is the stored label of `accounts`

    def ready(self) -> None:
        user_logged_in.connect(_note_login)


def _note_login(request: Any, user: Any, **_: Any) -> None:
    from annotator.accounts.session_timeout import ACTIVE_AT
    from annotator.accounts.sessions import SHUT_OUT
    from annotator.audit.log import record
    from annotator.audit.models import Action

    request.session.pop(SHUT_OUT, None)
    request.session[ACTIVE_AT] = time.time()
    record(Action.LOGIN, user, detail=f"From {request.META.get('REMOTE_ADDR', 'this machine')}")

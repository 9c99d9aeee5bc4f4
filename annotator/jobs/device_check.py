"""A training worker tries its GPU when it starts, so that a page can say if that is of no use."""

import logging
import threading
from collections.abc import Collection

from annotator.jobs.kinds import TRAINING
from ml.device_setting import device_setting
from ml.errors import ModelError
from ml.probe_process import probe_device

logger = logging.getLogger(__name__)


class DeviceCheck:
    """It runs beside the worker's jobs. `notice` is empty unless it has found a fault."""

    def __init__(self, queues: Collection[str]) -> None:
        self.notice = ""
        # A general worker may be held to 1 GB, which leaves no room for a second copy of torch.
        if TRAINING in queues and device_setting() != "cpu":
            threading.Thread(target=self._run, name="device check", daemon=True).start()

    def _run(self) -> None:
        try:
            self.notice = probe_device().notice
        except ModelError as error:
            self.notice = f"No model can run. {error}"
        if self.notice:
            logger.warning(self.notice)

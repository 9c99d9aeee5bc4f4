"""The terminologies of this installation. Every project may use them."""

from pathlib import Path

from django.conf import settings
from django.db import models
from django.db.models.functions import Lower

from annotator.terminology.client_secrets import read_secret
from annotator.terminology.concepts import Source
from annotator.terminology.fhir import FhirServer
from annotator.terminology.fhir_client import Credentials
from annotator.terminology.releases import Release

LONGEST_NAME = 40


def terminologies_folder() -> Path:
    return Path(settings.SUTURE_HOME, "terminologies")


class Terminology(models.Model):
    name = models.CharField(max_length=LONGEST_NAME)
    kind = models.CharField(max_length=20)
    release = models.CharField(max_length=100)
    loaded_at = models.DateTimeField(auto_now=True)
    notes = models.TextField(blank=True)  # what its load decided or passed over, one a line
    # Either it is a file here,
    file_name = models.CharField(max_length=50, blank=True)
    concepts = models.PositiveIntegerField(null=True)
    terms = models.PositiveIntegerField(null=True)
    # or on a FHIR server.
    url = models.TextField(blank=True)
    value_set = models.TextField(blank=True)
    system = models.TextField(blank=True)
    language = models.TextField(blank=True)
    token_url = models.TextField(blank=True)
    client_id = models.TextField(blank=True)
    scope = models.TextField(blank=True)
    secret_name = models.CharField(max_length=32, blank=True)  # of the client secret's file

    class Meta:
        ordering = [Lower("name")]
        constraints = [models.UniqueConstraint(Lower("name"), name="one_terminology_a_name")]

    @property
    def files(self) -> Release | None:
        return None if self.url else Release(terminologies_folder() / self.file_name)

    @property
    def source(self) -> Source:
        return self.files or FhirServer(
            self.url, self.value_set, self.system, self.language, self._credentials
        )

    @property
    def _credentials(self) -> Credentials | None:
        if not self.token_url:
            return None
        return Credentials(
            self.token_url, self.client_id, read_secret(self.secret_name), self.scope
        )

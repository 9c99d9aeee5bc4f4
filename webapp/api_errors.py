"""How the API says no: in its schema, and for a route that it doesn't have."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.views import APIView

_MEANINGS = {
    400: "The request is wrong. `detail` says why, or each wrong field does.",
    403: "There is no login, or its role does not allow this.",
    404: "There is no such thing, or it is in a project that you don't belong to.",
    409: "What the request was made on has changed.",
    415: "The body is of another type than this route takes.",
    503: "The database does not answer. The request may be sent again.",
}
_BODY = {"application/json": {"schema": {"type": "object", "additionalProperties": {}}}}


def describe_refusals(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    result["components"]["responses"] = {
        f"Refused{status}": {"description": meaning, "content": _BODY}
        for status, meaning in _MEANINGS.items()
    }
    for operation in (one for methods in result["paths"].values() for one in methods.values()):
        for status in _MEANINGS:
            if status != 415 or "requestBody" in operation:
                reference = {"$ref": f"#/components/responses/Refused{status}"}
                operation["responses"].setdefault(str(status), reference)
    return result


@extend_schema(exclude=True)
class NoSuchRoute(APIView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        raise NotFound("The API has no such route.")

"""Which headers a server is sent."""

from collections.abc import Mapping

from .options import Options

_OPENAI_HOST = "api.openai.com"
# How the names of the headers start that HTTP and the client library need.
_NEEDED = "host", "accept", "content-", "connection", "user-agent", "x-stainless-"


def headers_to_send(offered: Mapping[str, str], options: Options) -> dict[str, str]:
    """Choose among the client library's headers, and add the key.

    The library adds headers from OPENAI_ORG_ID, OPENAI_PROJECT_ID and OPENAI_CUSTOM_HEADERS. They
    belong to an account at OpenAI and may hold secrets, so other servers get them only on request.
    """
    is_openai = f".{options.address.hostname}".endswith(f".{_OPENAI_HOST}")
    if is_openai or options.openai_headers:
        headers = dict(offered)
    else:
        headers = {name: offered[name] for name in offered if name.lower().startswith(_NEEDED)}
    if options.api_version:
        # Azure would take a bearer token for one of Microsoft Entra's.
        headers = {name: headers[name] for name in headers if name.lower() != "authorization"}
        return headers | {"api-key": options.key}
    if "authorization" not in map(str.lower, headers):
        headers["authorization"] = f"Bearer {options.key or 'none'}"
    return headers

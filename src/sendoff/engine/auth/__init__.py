"""Auth types. A new one is a file with an `AuthScheme`, and a line in `AUTH_TYPES`."""

from sendoff.engine.auth.scheme import AuthScheme
from sendoff.engine.registry import Registry

AUTH_TYPES = Registry[AuthScheme](
    "auth",
    {
        "none": "sendoff.engine.auth.scheme:NoAuth",
        "basic": "sendoff.engine.auth.basic:BasicAuth",
        "bearer": "sendoff.engine.auth.bearer:BearerAuth",
        "apikey": "sendoff.engine.auth.api_key:ApiKeyAuth",
        "digest": "sendoff.engine.auth.digest:DigestAuth",
        "oauth1": "sendoff.engine.auth.oauth1:OAuth1Auth",
        "hawk": "sendoff.engine.auth.hawk:HawkAuth",
        "awsv4": "sendoff.engine.auth.aws:AwsAuth",
        "jwt": "sendoff.engine.auth.signed_jwt:JwtAuth",
        "ntlm": "sendoff.engine.auth.ntlm:NtlmAuth",
        "oauth2": "sendoff.engine.auth.oauth2:OAuth2Auth",
        "login": "sendoff.engine.auth.login:LoginAuth",
        "provider": "sendoff.engine.auth.providers:ProviderAuth",
    },
)

"""An OAuth 2 authorisation server on loopback, made of Authlib."""

import threading
from contextlib import contextmanager
from types import SimpleNamespace

from authlib.integrations.flask_oauth2 import AuthorizationServer
from authlib.oauth2 import rfc7636, rfc8628
from authlib.oauth2.rfc6749 import ClientMixin, grants
from flask import Flask
from werkzeug.serving import make_server

CLIENT_SECRET = "client-secret-1"


class Client(ClientMixin):
    def get_client_id(self):
        return "shop"

    def get_allowed_scope(self, scope):
        return scope or ""

    def check_client_secret(self, client_secret):
        return client_secret == CLIENT_SECRET

    def check_redirect_uri(self, *offered):
        return True

    check_endpoint_auth_method = check_response_type = check_grant_type = check_redirect_uri


class Password(grants.ResourceOwnerPasswordCredentialsGrant):
    def authenticate_user(self, username, password):
        return username if password == f"{username}-pass" else None


class Code(grants.AuthorizationCodeGrant):
    def save_authorization_code(self, code, request):
        asked = dict(request.payload.data)
        self.server.codes[code] = SimpleNamespace(
            **asked, get_redirect_uri=lambda: asked["redirect_uri"], get_scope=str
        )

    def query_authorization_code(self, code, client):
        return self.server.codes.pop(code, None)

    def delete_authorization_code(self, authorization_code):
        """It went when it was looked up."""

    def authenticate_user(self, authorization_code):
        return "ada"


class RequiredChallenge(rfc7636.CodeChallenge):
    def is_code_challenge_required(self, *context):
        return True


class DeviceEndpoint(rfc8628.DeviceAuthorizationEndpoint):
    INTERVAL = 1

    def get_verification_uri(self):
        return f"{self.server.url}/activate"

    def save_device_credential(self, client_id, scope, data):
        self.server.codes[data["device_code"]] = rfc8628.DeviceCredentialDict(data, client_id=client_id)


class Device(rfc8628.DeviceCodeGrant):
    def query_device_credential(self, device_code):
        return self.server.codes.get(device_code)

    def query_user_grant(self, user_code):
        """The person approves after the first poll."""
        return self.server.codes.get(user_code) or self.server.codes.update({user_code: ("ada", True)})

    def should_slow_down(self, credential):
        return False


@contextmanager
def authority():
    """Its `issued` lists each token with its grant and user."""
    app, issued = Flask(__name__), []
    app.config["OAUTH2_REFRESH_TOKEN_GENERATOR"] = True

    def save(token, request):
        issued.append(token | {"grant": request.payload.grant_type, "user": request.user})

    server = AuthorizationServer(app, query_client=lambda name: Client(), save_token=save)
    server.issued, server.codes = issued, {}
    for grant in (grants.ClientCredentialsGrant, Password, Device, Refresh):
        server.register_grant(grant)
    server.register_grant(Code, [RequiredChallenge()])
    server.register_endpoint(DeviceEndpoint)

    def authorize():
        return server.create_authorization_response(
            grant=server.get_consent_grant(end_user="ada"), grant_user="ada"
        )

    app.add_url_rule("/authorize", "authorize", authorize)
    app.add_url_rule("/token", "token", server.create_token_response, methods=["POST"])
    app.add_url_rule(
        "/device", "device", lambda: server.create_endpoint_response("device_authorization"), methods=["POST"]
    )

    listener = make_server("127.0.0.1", 0, app, threaded=True)
    server.url = f"http://127.0.0.1:{listener.port}"
    threading.Thread(target=listener.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        listener.shutdown()


class Refresh(grants.RefreshTokenGrant):
    def authenticate_refresh_token(self, refresh_token):
        for token in self.server.issued:
            if token.get("refresh_token") == refresh_token:
                return SimpleNamespace(user=token["user"], check_client=bool, get_scope=str)
        return None

    def authenticate_user(self, refresh_token):
        return refresh_token.user

    def revoke_old_credential(self, refresh_token):
        """A refresh token stays good."""

import pytest

from sendoff.engine.auth.postman import auth_from_postman

AWS = {"accessKey": "id", "secretKey": "key", "sessionToken": "session", "region": "eu-west-1"}
JWT = {"algorithm": "HS512", "secret": "c2VjcmV0", "isSecretBase64Encoded": True, "payload": '{"a": 1}'}
NTLM = {"username": "ada", "password": "pass", "domain": "Shop"}


@pytest.mark.parametrize(
    ("kind", "alike", "postman", "ours"),
    [
        ("awsv4", AWS, {"service": "s3", "addAuthDataToQuery": False}, {"service": "s3"}),
        ("awsv4", AWS, {"serviceName": "es", "addAuthDataToQuery": True}, {"service": "es", "in": "query"}),
        ("jwt", JWT, {"addTokenTo": "header", "headerPrefix": "", "queryParamKey": "t"}, {"prefix": ""}),
        ("jwt", JWT, {"addTokenTo": "queryParam", "queryParamKey": "t"}, {"in": "query", "name": "t"}),
        ("ntlm", NTLM, {"workstation": "", "disableRetryRequest": False}, {}),
    ],
)
def test_both_of_postmans_spellings_give_our_keys(kind, alike, postman, ours):
    options = alike | postman
    rows = [{"key": key, "value": value, "type": "any"} for key, value in options.items()]

    for written in (options, rows):
        auth = auth_from_postman({"type": kind, kind: written})
        assert (auth.type, auth.options) == (kind, alike | ours)

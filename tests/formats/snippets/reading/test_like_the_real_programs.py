"""A snippet sent by Sendoff arrives as it does when its own program runs it."""

import pytest

from tests.formats.snippets.programs import essence, run

CURL = [
    r"""curl -sSL -XPATCH "URL/a?x=1&y=%20" -H X-A:one -H "X-A: t\"w\o" -H'X-Empty;' -d a=1 -d 'b==&c'""",
    r"""curl URL --data-raw $'it\'s\t\x41\101\u00e9\xc3\xa9\\n\r\n\q' -H 'Content-Type: text/plain' # why""",
    "curl URL \\\n  --data-urlencode 'q=a b&c=é' \\\n  --data-urlencode '=x/y' --data-urlencode plain+text",
    "curl -G URL/s?a=1 -d b=2 --data-urlencode 'c=x&y' -b 'one=1; two=2' -e http://from.test -r 5-9",
    """curl URL --json '{"n": 1.10,' --json ' "big": 12345678901234567890}' -u 'ann:p:w"d'""",
    "curl URL -F a=1 -F 'b=\"x;y\"' -F 'c=x;y' -F 'up=@note.txt;type=text/csv' --form-string 'd=@literal;x'",
    "curl URL/files/ -T note.txt -H 'Content-Type: text/plain'",
    "curl URL --data-binary @note.txt --oauth2-bearer abc.def",
    "curl --head --sil URL/h",
    r"curl 'URL/list?f\[a\]=1' --request DELETE",
    "curl URL -d ''",
    "curl URL \\\n --data-binary 'one\r\ntwo'",
    "export WHO='a b'; N=2\ncurl URL -d \"who=$WHO&n=${N}&cost=\\$5&d=${UNSET_HERE:-x}$\" | cat > /dev/null",
    'N=2\ncurl URL --data-binary @- <<EOF -H \'X-After: 1\'\n"$N" \\$N \\"\nEOF\n',
    'curl URL -d @- <<\'EOF\'\n{"a":\n "$N"}\nEOF\n',
    "echo '{\"a\": 1}' | curl URL --json @-",
    "curl URL --data-binary @- < note.txt 2>&1",
    "curl URL -H 'X-T: {{ user.name }}' -d '{{#each a}}{{.Name}} {{{ raw }}} {{a {{b}} }}{{/each}}'",
]
FETCH = [
    r"""await fetch("URL/a?b=1", {
      "headers": {"content-type": "application/json", "cookie": "a=1; b=2", "x-quote": "\"curl \"x"},
      "referrerPolicy": "strict-origin",
      "body": "{\"n\":1.10,\"s\":\"\u00e9\\n\ud83d\ude00\"}", "method": "PUT"
    });""",
    """// As documentation writes it
    const id = 7, base = 'URL', headers = new Headers({'X-A': 'a'});
    headers.append('X-B', `b${id}`);
    const body = JSON.stringify({id, list: [-1, null, true], no: undefined});
    const options = {method: 'post', headers, body};
    await fetch(base + `/orders/${id}?q=${encodeURIComponent('a b&c')}`, {...options});""",
    "await fetch('URL', {method: 'POST', body: new URLSearchParams({a: 'x y&z', b: 2})})",
    "const form = new FormData(); form.append('a', 'é'); await fetch('URL', {method: 'POST', body: form})",
]
POWERSHELL = [
    """$session = New-Object Microsoft.PowerShell.Commands.WebRequestSession
$session.UserAgent = "Mozilla/5.0 (X11)"
$session.Cookies.Add((New-Object System.Net.Cookie("sid", "a`$b", "/", "127.0.0.1")))
Invoke-WebRequest -UseBasicParsing -Uri "URL/a?b=1&c=2" `
-Method "PUT" `
-WebSession $session `
-Headers @{
"authority"="shop.test"
  "x-brand"="`"A`";v=`"1`""
} `
-ContentType "text/plain" `
-Body ([System.Text.Encoding]::UTF8.GetBytes("caf$([char]233) `"a`"`n""b"" it's"))""",
    """$id = 7
$call = @{ Method = 'Post'; ContentType = 'application/json'; Headers = @{ 'X-A' = 'it''s' } }
$body = @{ id = $id; tags = @('a', "b$id"); on = $true } | ConvertTo-Json
$response = Invoke-RestMethod "URL/orders/$id" @call -Body $body
$response | ConvertTo-Json""",
]
HTTPIE = [
    "http -I URL/a q=='a b' X-A:1 name='é x' n:=1.5 'a[b][]=1' 'a[b][2]:=true' 'odd\\=key=v' -a ann:pw",
    "http -I --form PUT URL a='x y' b=2 -A bearer -a abc",
    "http -I --multipart URL a=1 up@note.txt",
]
CASES = {"curl": CURL, "fetch": FETCH, "powershell": POWERSHELL, "httpie": HTTPIE}


@pytest.mark.parametrize(
    ("language", "snippet"),
    [
        pytest.param(language, snippet, id=f"{language}-{number}")
        for language, snippets in CASES.items()
        for number, snippet in enumerate(snippets)
    ],
)
async def test_the_same_request_arrives(project, api, language, snippet):
    project.write({"note.txt": b"one\r\ntwo\n"})
    snippet = (
        snippet.replace("URL/", f"{api.url}/").replace("URL'", f"{api.url}'").replace("URL ", f"{api.url} ")
    )

    run(language, snippet, project.root, LC_ALL="C.UTF-8")
    await project.call("send_request", snippet=snippet)

    real, ours = (essence(seen, exact=language in ("curl", "fetch")) for seen in api.received)
    assert ours == real

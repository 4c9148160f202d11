"""What the built-in patterns catch, and what they leave alone. All values are made up."""

import random
import re
import string
import sysconfig
from pathlib import Path

import pytest
from tools import ROOT, SCREENS, json_lines, replay, run

ALPHABETS = {"a": string.ascii_letters + string.digits, "h": "0123456789abcdef", "d": string.digits,
             "l": string.ascii_lowercase + string.digits, "L": string.ascii_letters,
             "U": string.ascii_uppercase + string.digits, "T": string.ascii_uppercase + "234567"}
ALPHABETS |= {"u": ALPHABETS["a"] + "_-", "b": ALPHABETS["a"] + "+/", "p": ALPHABETS["a"] + "#!%^*@&$?"}

# <a20> is 20 random characters of alphabet a. Only what is between [[ and ]] is secret, if they are there.
SHAPES = {
    "github": ["ghp_<a36>", "gho_<a36>", "ghu_<a36>", "ghs_<a36>", "ghr_<a76>", "github_pat_<a22>_<a59>"],
    "gitlab": ["glpat-<u20>", "glpat-<u40>.01.<l9>", "glrt-<u20>", "glrt-t1_<u40>.<l9>", "gldt-<u20>", "glft-<u20>",
               "glcbt-<a2>_<u20>", "glptt-<h40>", "glimt-<u25>", "gloas-<u64>", "glsoat-<u20>", "glffct-<u20>",
               "glagent-<u50>", "GR1348941<u20>", "_gitlab_session=[[<h32>]]"],
    "atlassian": ["ATATT3<u177>=<U8>", "ATBB<a32>"],
    "sourcegraph": ["sgp_<h16>_<h40>", "sgp_<h40>"],
    "aws": ["AKIA<T16>", "ASIA<T16>", "ABIA<T16>", "ACCA<T16>", "A3T<U17>", "ABSK<b127>=",
            "bedrock-api-key-YmVkcm9jay5hbWF6b25hd3MuY29t<b400>"],
    "google": ["AIza<u35>", "ya29.<u120>", "GOCSPX-<u28>", "AQ.<u50>", "1//0<u60>"],
    "azure": ["<a3>8Q~<u34>"], "alibaba": ["LTAI<a20>"], "yandex": ["AQVN<u36>", "t1.<u60>.<u86>"],
    "digitalocean": ["dop_v1_<h64>", "doo_v1_<h64>", "dor_v1_<h64>"], "cloudflare": ["v1.0-<h24>-<h146>"],
    "heroku": ["HRKU-AA<u58>"], "fly": ["fo1_<u43>", "fm2_<b300>=="], "netlify": ["nfp_<a36>"],
    "scalingo": ["tk-us-<u48>"], "openshift": ["sha256~<u43>"],
    "hashicorp": ["hvs.<u95>", "hvb.<u140>", "<a14>.atlasv1.<a67>"], "pulumi": ["pul-<h40>"],
    "doppler": ["dp.pt.<a43>", "dp.st.dev.<a43>"], "databricks": ["dapi<h32>", "dapi<h32>-2"],
    "planetscale": ["pscale_tkn_<u43>", "pscale_pw_<u43>"], "clickhouse": ["4b1d<a38>"],
    "supabase": ["sbp_<h40>", "sb_secret_<u31>"], "tailscale": ["tskey-auth-<a12>-<a32>"],
    "grafana": ["glc_<b120>==", "glsa_<a32>_<h8>", "eyJrIjoi<a90>="], "dynatrace": ["dt0c01.<U24>.<U64>"],
    "sentry": ["sntryu_<h64>", "sntrys_eyJpYXQiO<b120>==_<b43>"], "harness": ["pat.<u22>.<a24>.<a20>"],
    "octopus": ["API-<U26>"], "infracost": ["ico-<a32>"], "prefect": ["pnu_<a36>"],
    "npm": ["npm_<a36>"], "pypi": ["pypi-AgEIcHlwaS5vcmc<u150>"], "rubygems": ["rubygems_<h48>"],
    "clojars": ["CLOJARS_<h60>"], "nuget": ["oy2<l43>", '<add key="ClearTextPassword" value="[[<a20>]]" />'],
    "docker": ["dckr_pat_<u27>"], "artifactory": ["AKCp<a69>", "cmVmd<a59>"],
    "anthropic": ["sk-ant-api03-<u93>AA", "sk-ant-admin01-<u93>AA"],
    "openai": ["sk-<a20>T3BlbkFJ<a20>", "sk-proj-<u74>T3BlbkFJ<u74>", "sk-or-v1-<h64>"],
    "huggingface": ["hf_<L34>", "api_org_<L34>"], "perplexity": ["pplx-<a48>"], "groq": ["gsk_<a52>"],
    "xai": ["xai-<a80>"], "replicate": ["r8_<a37>"],
    "slack": ["xoxb-<d12>-<d12>-<a24>", "xoxp-<d12>-<d12>-<d12>-<h32>", "xoxc-<d12>-<d12>-<h64>",
              "xapp-1-<U11>-<d13>-<h64>", "xoxe.xoxp-1-<a164>",
              "https://hooks.slack.com/services/[[T<U10>/B<U10>/<a24>]]"],
    "stripe": ["sk_live_<a24>", "rk_test_<a99>", "whsec_<a32>"], "sendgrid": ["SG.<u22>.<u43>"],
    "shopify": ["shpat_<h32>"], "postman": ["PMAK-<h24>-<h34>"], "linear": ["lin_api_<a40>"],
    "notion": ["ntn_<d11><a35>"], "1password": ["ops_eyJ<a300>=="], "age": ["AGE-SECRET-KEY-1<U58>"],
    "discord": ["https://discord.com/api/webhooks/<d18>/[[<u72>]]"], "telegram": ["<d10>:AA<u33>"],
    "password-hash": ["me:$6$[[<a16>$<a86>]]:19000:0", "me:$2y$[[10$<a53>]]"],
    "url-token": ["https://[[<h40>]]@git.example/a.git"], "cookie": ["Set-Cookie: sid=[[<h32>]]; Path=/"],
    "command-argument": ["mysql -u root -p[[<a20>]] shop"], "pgpass": ["db:5432:*:app:[[<a20>]]"],
    "sql-password": ["CREATE USER app IDENTIFIED BY '[[<a20>]]';"],
    "jwt": ["eyJ<u33>.eyJ<u500>.<u43>"],
    "private-key": [r'"-----BEGIN PRIVATE KEY-----\n[[<b64>\n<b64>\n<b10>==\n]]-----END PRIVATE KEY-----"',
                    r"-----BEGIN RSA PRIVATE KEY-----\r\n[[<b64>\r\n<b64>\r\n]]-----END RSA PRIVATE KEY-----",
                    r"[[<b64>\n<b64>\n<b10>==\n]]-----END PRIVATE KEY-----",
                    "LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBLRVktLS0tLQp<b200>="],
    "url-password": ["postgres://app:[[<a20>]]@db/main", "https://me@corp.example:[[<a20>]]@host",
                     "https://me:[[<b10>/<b20>]]@host/path"],
    "authorization": ["Authorization: Bearer [[<u40>]]", "authorization: basic [[<b30>==]]",
                      "token is Bearer [[<a40>]]"],
    "curl-user": ["curl -s -u me:[[<a20>]] https://host"],
    "named-value": ["DB_PASSWORD=[[<a20>]]", "aws_secret_access_key = [[<b40>]]", "{'api_key': '[[<a20>]]'}",
                    r'{\"password\":\"[[<a20>]]\"}', '"password" = "[[<a20>]]"', "login --password [[<a20>]] now",
                    "SECRET_KEY = '[[<a4><p40>]]'", "DB_PASSWORD=[[<a3>&<a6>]]", "token: [[<a20>]]",
                    "CLOUDFLARE_GLOBAL_KEY=[[<h37>]]", r"sh -c 'export DB_PASSWORD='\''[[<a20>]]'\'''",
                    "AccountKey=[[<b86>==]]", "//registry.example/:_authToken=[[<h32>]]", "DB_PASS=[[<a12>]]"],
}


def draw(shape, rng):
    """The text, and the same as it should be masked."""
    text = re.sub(r"<(\w)(\d+)>", lambda m: "".join(rng.choices(ALPHABETS[m[1]], k=int(m[2]))), shape)
    before, secret, after = re.fullmatch(r"(.*)\[\[(.*)\]\](.*)", text if "[[" in shape else f"[[{text}]]").groups()
    return before + secret + after, before + "*" * len(secret) + after


def masked(lines, *options):
    Path("in.log").write_text("".join(line + "\n" for line in lines))
    return replay("--raw", "in.log", "--transcript", "--redact-secrets", *options).splitlines()


@pytest.mark.parametrize("kind", SHAPES)
def test_2000_values_of_each_shape_are_masked_whole(kind):
    rng = random.Random(kind)
    for shape in SHAPES[kind]:
        lines, want = zip(*(draw(" " * rng.randrange(2) + "[[" + shape + "]]" if "[[" not in shape else shape, rng)
                            for _ in range(2000)))
        assert [line for line, got, wanted in zip(lines, masked(lines), want, strict=True) if got != wanted] == []
        Path("in.log").write_text(lines[0])
        assert json_lines(replay("--raw", "in.log", "--list-secrets", "--format", "json"))[0]["kind"] == kind


def test_every_kind_is_tested_and_documented():
    kinds = set(re.findall(r'^    \{"([\w-]+)", ', (ROOT / "replay/redact/secret_kinds.c").read_text(), re.M))
    assert kinds == set(SHAPES)
    assert kinds <= set(re.findall(r"`([\w-]+)`", (ROOT / "docs/redaction.md").read_text()))


@pytest.mark.parametrize("shape", [
    "SECRET_KEY = '[[Zq8X#w7!m5Np2Rt9]]'", "DB_PASSWORD=[[Zq8&Xw7Vk3]]", "$ DB_PASSWORD=[[hunter2]] run",
    "postgres://app:[[p@ss:word]]@db/main", "?token=[[abc]]&x=1", "password=[[abc]]&user=me",
    'password="[[two words]]"', '{"api_key": "[[abc]]"}', "Authorization: Bearer [[opaque]]",
    "POSTGRES_PASSWORD=[[postgres]]", "mysql --password=[[s3cret]]", 'f(password="[[a\\"b]]")',
])
def test_value_after_a_label(shape):
    line, want = draw(shape, None)
    assert masked([line]) == [want]


@pytest.mark.parametrize("line", [
    "test_network_test_handles_ipv6_addresses", "highs_and_lows_of_the_year_2024.csv", "password=None,",
    "api_key=api_key", "TOKEN=your-token-here", "docker://alpine:3.18@sha256:ab", "Password: ",
    "bearer of bad news", "TOKEN=$TOKEN", "if token == x", "risk-assessment-of-all-things",
    "connect(user=user, password=password)", "token = self.next_token_in_stream", "token = readNextTokenFromCache",
    "use the --password option", "--token TOKEN", "http://localhost:8080/users/@me", "PWD=/home/me/work",
    'print("token=" + value)', "sort(key=lambda item: item.name)", "API_KEY=<your key>", "npm_config_user_agent_name",
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl",
])
def test_ordinary_text_is_left_alone(line):
    assert masked([line]) == [line.rstrip()]


def test_recordings_of_real_programs_are_left_alone():
    for path in SCREENS.glob("*/*.cast"):
        assert run("replay", path, "--redact-secrets").err == "", path


def test_false_masks_in_the_standard_library():
    root = Path(sysconfig.get_path("stdlib"))
    lines = [line.rstrip().expandtabs() for path in sorted(root.rglob("*.py"))
             if not any(part.endswith("-packages") for part in path.parts)
             for line in path.read_text(errors="replace").splitlines() if line.strip() and line.isascii()]
    lines = [line for line in lines if line.isprintable()]
    wrong = [line for line, got in zip(lines, masked(lines), strict=True) if got != line]
    assert len(lines) > 100_000 and len(wrong) <= len(lines) / 100_000, wrong


def test_own_patterns_know_unicode():
    assert masked(["name: José", "name: Иван"], "--redact", r"name: \K\w+") == ["name: ****"] * 2
    assert "name: Иван" in replay("--raw", "in.log", "--grep", r"\bИван\b")


def test_no_redact_spares_only_what_it_touches():
    lines = ["TOKEN=example-0123456789", "TOKEN=hunter2 example", "echo example-0123456789"]
    assert masked(lines, "--no-redact", "example") == [lines[0], "TOKEN=******* example", lines[2]]

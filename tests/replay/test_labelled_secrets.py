"""Where common tools keep credentials, in their files and on their command lines. All values are made up."""

import json
import random
import shlex
import string
from pathlib import Path

import pytest
from test_secret_patterns import masked
from tools import cast, replay, run

# @@ is the secret. In these, any value is one.
ANY_VALUE = {
    ".netrc": ["machine api.example login me password @@", "default login me password @@",
               "machine api.example\n  login me\n  password @@"],
    ".pgpass": ["db.example:5432:shop:app:@@", "*:*:*:postgres:@@", "localhost:6432:*:app:@@"],
    ".my.cnf": ["password=@@", 'password = "@@"', "password = @@"],
    ".pypirc, .s3cfg": ["password = @@", "password: @@"],
    ".git-credentials": ["https://me:@@@git.example"],
    ".env": ["SECRET_KEY_BASE=@@", "DB_PASSWORD_PROD=@@", "API_TOKEN_2=@@", "PGPASSWORD=@@", "SMTP_PW=@@",
             "export VAULT_SECRET_ID=@@", 'declare -x DB_PASS="@@"', "      - MYSQL_ROOT_PASSWORD=@@"],
    "Kubernetes": ["  - name: DB_PASSWORD\n    value: @@", '  - name: API_TOKEN\n    value: "@@"',
                   '    "name": "DB_PASSWORD",\n    "value": "@@"', '{"name":"DB_PASSWORD","value":"@@"}',
                   "      POSTGRES_PASSWORD: @@", "kubectl create secret generic db --from-literal=pw=@@"],
    "Terraform, CloudFormation": ['  + name  = "DB_PASSWORD"\n  + value = "@@"',
                                  "ParameterKey=DBPassword,ParameterValue=@@"],
    "XML": ["<password>@@</password>", "  <passphrase>@@</passphrase>", "<wsse:Password>@@</wsse:Password>",
            '<add key="ApiToken" value="@@"/>', "<name>db.password</name><value>@@</value>",
            "<key>Password</key>\n<string>@@</string>", '<user name="me" password="@@"/>'],
    "connection strings": ["Server=db;Uid=me;Pwd=@@;", "Server=db;Password=@@;Encrypt=true", "app:@@@tcp(db:3306)/shop",
                           "jdbc:oracle:thin:app/@@@db:1521:orcl", "host=db password=@@ dbname=shop"],
    "settings": ["spring.datasource.password=@@", "requirepass @@", "masterauth @@", "rootpw @@", '  psk="@@"',
                 "define('DB_PASSWORD', '@@');", "    auth_pass @@", ":password: @@"],
    "signed addresses": ["https://a.example/b?sv=2024&sig=@@&se=1", "https://a.example/b?X-Amz-Signature=@@"],
    "SQL": ["CREATE ROLE app WITH PASSWORD '@@';", "alter user app with encrypted password '@@';",
            "ALTER USER 'a'@'%' IDENTIFIED WITH caching_sha2_password BY '@@';", "CREATE USER app IDENTIFIED BY @@;",
            "CREATE LOGIN app WITH PASSWORD = '@@';"],
    "databases": ["mysql -u root -p@@ shop", "mysqldump -h db -p'@@' shop", "mongosh -u me -p @@", "cqlsh -u a -p @@",
                  "sqlcmd -S db -U sa -P @@", "redis-cli -h db -a @@ ping", "sqlplus app/@@"],
    "logins": ["docker login -u me -p @@ registry.example", "helm registry login r.example -u me -p @@",
               "az login --service-principal -u app -p @@", "oc login -u me -p @@", "vault login @@",
               "echo @@ | docker login -u me --password-stdin", "twine upload -u me -p @@ dist/a.whl"],
    "remote": ["sshpass -p @@ ssh me@host", "sshpass -p'@@' scp a b:", "lftp -u me,@@ host", "curl -su me:@@ host",
               "http -a me:@@ host", "smbclient //h/s -U me%@@", "ldapsearch -x -D cn=a -w @@",
               "ipmitool -U a -P @@ sel",
               "mosquitto_pub -u me -P @@ -t a", "mc alias set s3 https://s3.example me @@"],
    "local": ["echo me:@@ | chpasswd", "echo '@@' | sudo -S id", "htpasswd -bc users me @@", "htpasswd -nb me @@",
              "openssl enc -aes-256-cbc -pass pass:@@", "ssh-keygen -t ed25519 -N '@@'",
              "zip -P @@ a.zip a", "7z a -p@@ a.7z",
              "keytool -list -storepass @@", "rabbitmqctl add_user me @@", "wpa_passphrase home @@",
              "gh secret set DEPLOY --body @@", "security add-generic-password -a me -w @@", "wget --password @@ host"],
}

# In these, code and prose read the same, so the value must look like a secret.
RANDOM_VALUE = {
    "kubeconfig": ["    client-key-data: @@@@", "    token: @@"],
    "docker": ['      "auth": "@@"', "ENV API_TOKEN @@"],
    "HTTP": ["< Set-Cookie: session=@@; Path=/; HttpOnly", "> Cookie: lang=en; sid=@@; csrf=@@", "X-Api-Key: @@",
             "Authorization: @@", "Authorization: ApiKey @@", "curl -b 'sid=@@' host", "https://@@@git.example/a.git",
             "https://maps.example/api?key=@@&q=1", "#HttpOnly_a.example FALSE / TRUE 0 sid @@"],
    "prompts": ["AWS Secret Access Key [None]: @@", "Enter your API key: @@", "Your password is @@",
                "AWS Secret Access Key [****************WXYZ]: @@"],
    "settings": ["pass = @@", "PresharedKey = @@", "aws configure set aws_secret_access_key @@", "secretKeyBase: @@",
                 "token                @@", "nmcli dev wifi connect home password @@", "GITHUB_PAT=@@",
                 "npm config set //r.example/:_authToken @@", "Ocp-Apim-Subscription-Key: @@", "redis-cli --pass @@"],
}


def check(shapes, values):
    for shape in shapes:
        for value in values:
            assert masked(shape.replace("@@", value).split("\n")) == shape.replace("@@", "*" * len(value)).split("\n")


def random_values():
    rng = random.Random(1)
    classes = (string.ascii_uppercase, string.ascii_lowercase, string.digits)
    return ["Vx7kQ2mZp9Lr4TbW", *("".join(rng.choice(classes[i % 3]) for i in range(size)) for size in (20, 40))]


@pytest.mark.parametrize("place", ANY_VALUE)
def test_any_value(place):
    check(ANY_VALUE[place], ["hunter2", *random_values()])


@pytest.mark.parametrize("place", RANDOM_VALUE)
def test_random_value(place):
    check(RANDOM_VALUE[place], random_values())


def test_values_that_a_person_chose():
    check(["DB_PASSWORD=@@", "  - name: DB_PASSWORD\n    value: @@"],
          ["k9'Vx7kQ2mZ", 'a"b&c;d', "correct horse battery"])
    check(["  password: @@", "mysql -p@@"], ["changeme"])
    check(['{"auths": {"r.example": {"auth": "@@"}}}'], ["bWU6aHVudGVyMg=="])
    check(["DB_PASSWORD=@@ ./deploy.sh --now", "DB_PASSWORD=@@ DB_USER=me run"], ["hunter2"])


@pytest.mark.parametrize("line", [
    "mysql -u root -p shop", "mysql -P3306 -h db", "docker run -p 8080:80 nginx", "mkdir -p build", "ssh -p 22 host",
    "docker login -u me -p $TOKEN", "PASSWORD_FILE=/run/secrets/db", "TOKEN_EXPIRY=3600", "SECRET_NAME=db-login",
    "--- PASS: TestParseX509v3Chain (0.00s)", "pass=12 fail=0", "OLDPWD=/home/me", "pwd=/home/me", "    password: str",
    "the password expired", "Password: incorrect", "password = getpass()", "Set-Cookie: lang=en; Path=/",
    "ssh://git@git.example/a.git", "src/a.c:5432:12: error: x", "- name: DB_HOST\n  value: db.example",
    "- name: DB_PASSWORD\n  valueFrom:", "files are identified by 'name'", "key: 9f86d081884c7d659a2feaa0c55ad015"])
def test_left_alone(line):
    assert masked(line.split("\n")) == line.split("\n")


@pytest.mark.parametrize("command", [
    "mysql -phunter2", "docker login -u me -p hunter2", "sshpass -p 'hunter2 too' ssh host",
    """psql -c "ALTER USER app WITH PASSWORD 'hunter2'" """, "sh -c 'mysql -phunter2 shop'"])
def test_only_in_the_arguments_of_the_recorded_command(command):
    run("record", "-o", "in.cast", "--", "sh", "-c", ":", *shlex.split(command))
    run("export", "in.cast", "-o", "out.cast")
    events = replay("in.cast", "--events", "--format", "json", "--redact-secrets")
    shown = events + Path("out.cast").read_text() + replay("--list", "--redact-secrets")
    assert "hunter" not in shown and "too" not in shown and "***" in json.loads(events.splitlines()[0])["command"]


def test_a_value_that_a_pager_shows_before_its_name():
    recording = cast("\x1b[2H  value: hunter2", "\x1b[H- name: DB_PASSWORD")
    assert replay(recording, "--at", 0, "--redact-secrets").split() == ["value:", "*******"]

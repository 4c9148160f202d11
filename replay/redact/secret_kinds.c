#include "replay/redact/secret_kinds.h"

#include "formats/base/mem.h"
#include "replay/redact/labelled_values.h"

/* Before a prefix that could be the end of a word. Escapes such as \n and %20 are not words. */
#define START "(?:(?<![A-Za-z0-9])|(?<=\\\\[nrt])|(?<=%[0-9A-F]{2}))"
#define ALNUM "[A-Za-z0-9]"
#define HEX "[0-9a-fA-F]"
#define URL64 "[\\w-]"
#define BASE64 "[A-Za-z0-9+/]"
/* What follows is not just words. */
#define MIXED "(?=[a-z_-]*+[A-Z0-9]|[\\w-]*?[a-z]{20})"
#define PEM_BREAK "(?:\\\\+[rn]|\\s)"

/* A quote, also as shells and JSON write one inside another. */
#define QUOTE "(?:'\\\\''|'\"'\"'|\\\\*[\"'])"

/* The rest of one command, up to an option; and then that option's value. */
#define UP_TO "(?![\\w.-])[^|;&]{0,400}?(?<=[\\s'\"])"
#define ARGUMENT                                                                                   \
    "(?:'\\\\''\\K[^']++|\\\\?\"\\K[^\"\\\\]++|'\\K[^']++|\\K[^\\s\"'\\\\-][^\\s\"']*+)"
#define WORD "[^\\s|;&]++ +"

/* clang-format off */
const struct secret_kind secret_kinds[] = {
    /* Source hosts */
    {"github", "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_",
     "gh[pousr]_" ALNUM "{20}\\w*|ghs_\\d+_ey[\\w.-]{20,}|github_pat_" MIXED "\\w{20,}", NULL},
    {"gitlab", "glpat-|glrt-|glrtr-|gldt-|glft-|glcbt-|glptt-|glimt-|gloas-|glsoat-|glffct-|glagent-|glwt-|gr1348941",
     "(?:glpat-" URL64 "{10,}|gl(?:rtr?|dt|ft|cbt|ptt|imt|oas|soat|ffct|agent|wt)-" MIXED URL64 "{20,}"
     "|GR1348941" URL64 "{20,})(?:(?:\\.[0-9a-z]{2})?\\.[0-9a-z]{9})?", NULL},
    {"gitlab", "_gitlab_session=", "_gitlab_session=\\K[0-9a-z]{32,}", NULL},
    {"atlassian", "atatt3|atctt3|atbb|bbdc-", "AT[AC]TT3[\\w=-]{40,}|" START "(?:ATBB\\w{28,}|BBDC-[\\w+/=]{40,})", NULL},
    {"sourcegraph", "sgp_", "sgp_(?:" HEX "{16}_|local_)?" HEX "{40,}", NULL},

    /* Clouds */
    {"aws", "akia|asia|abia|acca|a3t|absk|bedrock-api-key-",
     "A[KS]IA[0-9A-Z]{16}|" START "(?:(?:ABIA|ACCA|A3T[0-9A-Z])[0-9A-Z]{16}\\b|ABSK" BASE64 "{60,}=*)"
     "|bedrock-api-key-YmVk" BASE64 "{20,}=*", NULL},
    {"google", "aiza|ya29.|gocspx-|aq.|1//0",
     "AIza" URL64 "{35,}|ya29\\.[\\w.-]{20,}|GOCSPX-" URL64 "{20,}|" START "(?:AQ\\.|1//0)" MIXED URL64 "{30,}", NULL},
    {"azure", "0q~|1q~|2q~|3q~|4q~|5q~|6q~|7q~|8q~|9q~", "[\\w~.]{3}\\dQ~[\\w~.-]{31,}", NULL},
    {"alibaba", "ltai", START "LTAI" ALNUM "{12,}", NULL},
    {"yandex", "aqvn|t1.", START "(?:AQVN" URL64 "{35,}|t1\\." URL64 "++=*\\." URL64 "{86,}=*)", NULL},
    {"digitalocean", "_v1_", "do[opr]_v1_" MIXED "\\w{20,}", NULL},
    {"cloudflare", "v1.0-", "v1\\.0-" HEX "{24}-" HEX "{100,}", NULL},
    {"heroku", "hrku-", "HRKU-" URL64 "{30,}", NULL},
    {"fly", "fo1_|fm1a_|fm1r_|fm2_", START "(?:fo1_" URL64 "{43,}|fm(?:1[ar]|2)_" BASE64 "{60,}=*)", NULL},
    {"netlify", "nfp_", START "nfp_" ALNUM "{36,}", NULL},
    {"scalingo", "tk-us-", "tk-us-" URL64 "{48,}", NULL},
    {"openshift", "sha256~", "sha256~" URL64 "{43,}", NULL},
    {"hashicorp", "hvs.|hvb.|hvr.|.atlasv1.", START "hv[sbr]\\." MIXED URL64 "{24,}|" ALNUM "{14}\\.atlasv1\\.[\\w=-]{60,}", NULL},
    {"pulumi", "pul-", START "pul-" HEX "{40,}", NULL},
    {"doppler", "dp.", "dp\\.(?:pt|ct|sa|scim|audit|st(?:\\.[\\w-]{2,35})?)\\." ALNUM "{40,}", NULL},
    {"databricks", "dapi", START "dapi" HEX "{32,}(?:-\\d)?", NULL},
    {"planetscale", "pscale_", "pscale_(?:tkn|oauth|pw)_[\\w=.-]{32,}", NULL},
    {"clickhouse", "4b1d", "\\b4b1d(?=[0-9a-f]*+[A-Zg-z])" ALNUM "{38}\\b", NULL},
    {"supabase", "sbp_|sb_secret_", START "(?:sbp_" HEX "{40,}|sb_secret_" MIXED URL64 "{20,})", NULL},
    {"tailscale", "tskey-", "tskey-[a-z]+-" MIXED URL64 "{20,}", NULL},
    {"grafana", "glc_|glsa_|eyjrijoi", START "glc_" BASE64 "{32,}=*|glsa_" ALNUM "{32}_" HEX "{8}|eyJrIjoi" ALNUM "{60,}=*", NULL},
    {"dynatrace", "dt0c01.", "dt0c01\\." ALNUM "{24}\\." ALNUM "{64,}", NULL},
    {"sentry", "sntry", "sntry[su]_[\\w+/=]{40,}", NULL},
    {"harness", "pat.|sat.", "[ps]at\\." URL64 "{22}\\." ALNUM "{24}\\." ALNUM "{20,}", NULL},
    {"octopus", "api-", "\\bAPI-[A-Z0-9]{26,}", NULL},
    {"infracost", "ico-", START "ico-" ALNUM "{32,}", NULL},
    {"prefect", "pnu_", START "pnu_" ALNUM "{36,}", NULL},

    /* Package registries */
    {"npm", "npm_", "npm_" MIXED ALNUM "{20}\\w*", NULL},
    {"pypi", "pypi-", START "pypi-(?:AgE|" MIXED ALNUM "{20})" URL64 "*", NULL},
    {"rubygems", "rubygems_", "rubygems_" HEX "{48,}", NULL},
    {"clojars", "clojars_", "(?i)clojars_" ALNUM "{60,}", NULL},
    {"nuget", "oy2|password\"", "\\boy2[a-z0-9]{43}\\b|(?i)key=\"(?:ClearText)?Password\"\\s*value=\"\\K[^\"%]{4,}", NULL},
    {"docker", "dckr_", "dckr_(?:pat|oat)_" URL64 "{20,}", NULL},
    {"artifactory", "akcp|cmvmd", START "(?:AKCp|cmVmd)" ALNUM "{59,}", NULL},

    /* Model APIs */
    {"anthropic", "sk-ant-", START "sk-ant-" MIXED URL64 "{16,}", NULL},
    {"openai", "sk-", START "sk-" MIXED URL64 "{20,}", NULL},
    {"huggingface", "hf_|api_org_", START "(?:hf|api_org)_(?:" MIXED ALNUM "{20}|" ALNUM "{30})\\w*", NULL},
    {"perplexity", "pplx-", "pplx-" ALNUM "{40,}", NULL},
    {"groq", "gsk_", START "gsk_" ALNUM "{40,}", NULL},
    {"xai", "xai-", START "xai-" ALNUM "{60,}", NULL},
    {"replicate", "r8_", START "r8_" ALNUM "{37,}", NULL},

    /* Other services */
    {"slack", "xox|xapp-|hooks.slack.com/",
     "(?:xoxe\\.)?(?:xox[abceoprs]|xapp)-" URL64 "{8,}|xoxd-[\\w%+/=-]{20,}"
     "|hooks\\.slack\\.com/(?:services|workflows|triggers)/\\K[\\w+/]{20,}", NULL},
    {"stripe", "k_live_|k_test_|k_prod_|whsec_",
     "(?:[sr]k_(?:live|test|prod)|whsec)_(?:" ALNUM "{20}|(?=[a-z]*+[A-Z0-9])" ALNUM "{10}(?!" ALNUM "*_))\\w*", NULL},
    {"sendgrid", "sg.", "SG\\." URL64 "{20,}+\\." URL64 "{20,}", NULL},
    {"shopify", "shpat_|shpca_|shppa_|shpss_", "shp(?:at|ca|pa|ss)_" HEX "{32,}", NULL},
    {"postman", "pmak-", "PMAK-" HEX "{24}-" HEX "{34,}", NULL},
    {"linear", "lin_api_", "lin_api_" ALNUM "{40,}", NULL},
    {"notion", "ntn_", START "ntn_\\d{11}" ALNUM "{35,}", NULL},
    {"1password", "ops_eyj", "ops_eyJ[\\w+/-]{100,}=*", NULL},
    {"age", "age-secret-key-1", "AGE-SECRET-KEY-1[0-9A-Z]{58}", NULL},
    {"discord", "/api/webhooks/", "discord(?:app)?\\.com/api/webhooks/\\d+/\\K" URL64 "{30,}", NULL},
    {"telegram", ":aa", "(?<!\\d)\\d{8,10}:AA" URL64 "{33}(?![\\w-])", NULL},
    {"jwt", "eyj", "eyJ" URL64 "{8,}+\\." URL64 "{8,}+(?:\\." URL64 "*+)(?:\\." URL64 "++)*", NULL},

    /* A key in one text, as in JSON or an argument; key_blocks.c finds those on rows. */
    {"private-key", "private key",
     "BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----" PEM_BREAK "*+\\K(?=[A-Za-z0-9+/=]{16}|Proc-Type|Version:|Comment:)"
     "(?:[\\w+/=:,. \\\\\\r\\n]++|-(?!-))++"
     "|(?:(?<![A-Za-z0-9+/=\\\\])|(?<=\\\\[rn]))(?:[A-Za-z0-9+/=]{16,}+" PEM_BREAK "++)++(?:[A-Za-z0-9+/=]++" PEM_BREAK "*+)?"
     "(?:(?=-----END [A-Z0-9 ]*PRIVATE KEY)|(*SKIP)(*FAIL))", NULL},

    /* The same in Base64, as Kubernetes keeps them, with the file of a registry's logins. */
    {"private-key", "ls0tls1crudjti|eyjhdxrocyi6",
     "(?:LS0tLS1CRUdJTiB(?:QUklWQVRF|SU0EgUFJJVkFURS|FQyBQUklWQVRF|PUEVOU1NI|FTkNSWVBURUQ)|eyJhdXRocyI6)" BASE64 "{20,}=*", NULL},
    {"password-hash", "$1$|$5$|$6$|$y$|$2a$|$2b$|$2y$|$apr1$|$argon2",
     "(?<![\\w$.])\\$(?:2[aby]\\$\\K\\d\\d\\$[A-Za-z0-9./]{53}"
     "|(?:[156y]|apr1|argon2i?d?)\\$\\K(?:[\\w./+=,]++\\$){1,3}[A-Za-z0-9./+]{22,}+(?![($]))", NULL},
    /* Known by what stands before them */
    {"url-password", "://|@tcp(|:thin:",
     "://[^\\s/:\\[]*+:\\K(?:[^\\s/]+|[^\\s@\"'<>]{1,200}+)(?=@(?!sha\\d+:))"
     "|(?<![\\w.-])[\\w.-]++:(?!//)\\K[^\\s\"']+(?=@tcp\\()|:thin:\\w++/\\K[^\\s@]++(?=@)", refine_url_password},
    {"url-token", "://", "://\\K[\\w.~%+=-]{16,}+(?=(?::(?:x-oauth-basic)?)?@)", refine_generated},
    {"authorization", "authorization|bearer",
     "(?i)authorization\\\\?[\"']?\\s*[:=]\\s*\\\\?[\"']?(?:(?:bearer|basic|token|api-?key|bot|ssws|splunk|negotiate|ntlm)\\s+\\K[^\\s\"'$\\\\]++"
     "|\\K(?=[a-z_-]*+[0-9])[\\w~+/=-]{16,}+(?![.(]| +[\\w=]))"
     "|bearer\\s+\\K(?=[a-z]*+[0-9._~+/=-]\\w|[a-z]{20})[\\w.~+/=-]{12,}", refine_credential},
    {"cookie", "cookie|curl |#httponly_",
     "(?:(?i:cookie)\\\\?[\"']?:|--cookie[ =]|\\bcurl" UP_TO "-b |\\G(?!^);)[^=]{1,80}+=\"?\\K[^;\\s\"'\\\\]++"
     "|^#HttpOnly_(?:\\S++\\s++){6}\\K\\S++", refine_cookie},
    {"curl-user", "curl |lftp |http -|https -",
     "\\b(?:curl" UP_TO "(?:-[a-zA-Z]{0,4}u|-U|--user|--proxy-user)|https?" UP_TO "(?:-a|--auth))[ =]?" QUOTE "?[^\\s:\"']*:\\K[^\\s\"']++"
     "|\\blftp" UP_TO "-u [\"']?[^\\s,]++,\\K[^\\s\"']++", refine_credential},
    {"command-argument", "mysql|mariadb|sshpass|login |mongo|cqlsh|twine |sqlcmd|bcp |mosquitto_|ipmitool|redis-cli|valkey-cli|ldap|smbclient|"
     "openssl |ssh-keygen|htpasswd|chpasswd|sudo |-stdin|secret set|rabbitmqctl|wpa_passphrase|alias set|--from-literal|"
     "7z |7za |rar |zip |sqlplus|-password ",
     "\\b(?:(?:mysql(?:dump|admin|import|check|sh|pump)?|mariadb(?:-\\w+)?|7za?|(?:un)?rar)" UP_TO "-p"
     "|sshpass +(?:-[^p]\\S* +)*-p *"
     "|(?:(?:docker|podman|buildah|nerdctl|skopeo|oras|crane|helm|az|oc|cf)(?: [a-z]+)? login|mongo(?:sh|dump|restore|export|import)?|cqlsh|twine)" UP_TO "-p[ =]+"
     "|(?:sqlcmd|bcp|mosquitto_[ps]ub|ipmitool|(?:un)?zip)" UP_TO "-P *"
     "|(?:redis|valkey)-cli" UP_TO "-a +|(?:ldap[a-z]+|add-(?:generic|internet)-password)" UP_TO "-w +"
     "|smbclient" UP_TO "(?:-U *|--user=)[^\\s%]++%|openssl" UP_TO "(?:pass:|-k +)|ssh-keygen" UP_TO "-[NP] +"
     "|htpasswd +-(?=\\w*b)\\w*n\\w* +" WORD "|htpasswd +-[^\\sn]*b[^\\sn]* +" WORD WORD
     "|gh secret set" UP_TO "(?:-b|--body)[ =]+|vault login +(?![\\w-]+=)|rabbitmqctl +(?:add_user|change_password) +" WORD
     "|wpa_passphrase +" WORD "|mc alias set +" WORD WORD WORD "|create secret" UP_TO "--from-literal[ =][\\w.-]++="
     "|sqlplus +(?:-\\w+ +)*\\w++/(?=[^\\s@]++(?:@|\\s|$)))" ARGUMENT
     "|\\b(?:echo|printf) +(?:-n +)?(?:" QUOTE "?[\\w.-]++:\\K[^\\s\"']++(?=[\"'\\\\]* *\\| *(?:sudo )?chpasswd)"
     "|" QUOTE "?\\K[^\\s\"'|]++(?=[\"'\\\\]* *\\| *(?:sudo +-k?S|[^|;&]*--password-stdin)))", refine_credential},
    {"pgpass", ":543|:544|:643|:654|:2625|:2506|:*:",
     "^[\\w.*/-]++:(?:\\d{4,5}|\\*):[A-Za-z*][\\w*.-]*+:[\\w*.@-]++:\\K\\S.*", refine_credential},
    {"named-value", "pass|pwd|secret|token|key|auth|sig=|signature=|psk|credential|_pw|_pat|rootpw|bindpw",
     "(?i)(?:pass|pwd?|secret|token|key|auth|sig(?=nature=|=)|psk|credential|_pat)[\\w-]{0,40}+(?=[\\s\\\\\"'\\]:=>])", refine_named_value},
    /* A name and its value in two fields, which secret_finder.c also joins from two lines. */
    {"named-value", "value:|value\"|value=|value =|<value>|<string>",
     "(?i)(?:name|key)" QUOTE "?(?: *[:=] *|>)" QUOTE "?\\K[\\w.-]{1,80}+(?=" QUOTE "?(?:</\\w+>)?[\\s,]*+"
     "(?:" QUOTE "?(?:parameter)?value" QUOTE "? *[:=]|<value>|<string>))", refine_name_and_value},
    {"sql-password", "identified ",
     "(?i:\\buser|\\bexists|\\bto) +\\S++ +(?i:identified +(?:with +\\w+ +)?by) +(?:" QUOTE "\\K[^\"'\\\\]++|(?<=BY )\\K(?!RANDOM|PASSWORD)\\w++)", refine_credential},
};
/* clang-format on */

const size_t kind_count = COUNT_OF(secret_kinds);

_Static_assert(COUNT_OF(secret_kinds) <= MAX_KINDS, "a finding stores its kind in a byte");

bool kind_may_match_late(const char *text)
{
    return strstr(text, "eyJ") || strstr(text, "PRIVATE KEY") || strstr(text, "://");
}

const char *kind_name(unsigned kind)
{
    return kind < kind_count  ? secret_kinds[kind].name
           : kind == KIND_OWN ? "pattern"
                              : "private-key";
}

bool kind_is_generated(unsigned kind)
{
    return kind < kind_count ? !secret_kinds[kind].refine : kind == KIND_KEY_BLOCK;
}

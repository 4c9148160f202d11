#include "replay/cause/rules.h"

#include "formats/base/mem.h"

#define FILE_NAME "(?<file>(?:[A-Za-z]:)?[^\\s:\"'(),\\[\\]]*\\w\\.[A-Za-z][\\w+]{0,8})"
#define LINE "(?<line>\\d+)"

/* Around a word that is no part of a name, a path or an option. */
#define WORD "(?<![-\\w/.=\\\\])"
#define END "(?![-\\w/=(]|\\.\\w|::)"

/* clang-format off */
const char line_prefix[] =
    "^(?: *(?:\\[?(?:\\d{4}[-/]\\d\\d[-/]\\d\\d[T ])?\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d+)?Z?\\]?|#\\d+ \\d+\\.\\d+|"
    "[\\w.-]+[-_]\\d+ +\\||\\[(?:INFO|info|DEBUG|javac?|exec|junit)\\]|remote:|stderr:|"
    /* Python draws a bar beside the tracebacks of an exception group. */
    "\\|(?= (?:Traceback \\(|  File \"|[\\w.]*[A-Z][a-z]\\w+(?::|$)))|"
    "(?<bad>\\[(?:ERROR|error|FATAL)\\]|npm (?:ERR!|error)|Error:(?= +\\S+[:(]\\d+)))(?: |$))+";

const char foreign_code[] =
    "-packages/|node_modules/|node:|/usr/|/rustc/|/\\.cargo/|/gems/|/go/(?:pkg|src/runtime)|/lib/python|<frozen|"
    "libsanitizer|sysdeps/|csu/|/vendor/|\\(internal/|\\bat (?:javax?|jdk|sun|scala|junit|kotlin|System)\\.|"
    "\\bat org\\.(?:junit|apache\\.maven|gradle|opentest4j|codehaus|scalatest|assertj|hamcrest)";

const struct rule rules[] = {
    /* Lines that only look like errors. */
    {ROLE_ROUTINE, KIND_OTHER, -6,
     "^\\$ \\S|^\\++ [a-z./\\[]\\S*(?: |$)|^> [@\\w./-]+@\\d\\S* \\S|\" exited with 0\\.$|exited with (?:code|"
     "status):? 0\\b"},
    {ROLE_SUCCESS, KIND_OTHER, -6,
     "^BUILD SUCCESS|^test result: ok|^OK(?: \\(.*)?$|^=+ \\d+ passed(?!.*(?:failed|error))|^Tests: +\\d+ passed|"
     "^Build succeeded|^All (?:tests|checks) passed|^Finished: SUCCESS"},
    {ROLE_ROUTINE, KIND_OTHER, -6,
     "^(?:ok|PASS|--- (?:PASS|SKIP):|=== (?:RUN|CONT|PAUSE)|\\[ +(?:RUN|OK) +\\])(?:[ :]|$)|^[✓✔√]|"
     "^ℹ \\w+ [\\d.]+$|^✖ failing tests:$|^test at \\S+:\\d+$"},
    {ROLE_ROUTINE, KIND_OTHER, -6,
     "\\bPASSED\\b(?! *\\d)|\\.\\.\\. (?:ok|ignored|skipped.*)$|\\.\\.Passed$| SKIPPED\\b|\\bXFAIL\\b|"
     "' passed \\(| SUCCESS \\["},
    {ROLE_ROUTINE, KIND_OTHER, -4,
     "(?i)failures: 0, errors: 0|^[#\\s]*(?:error|fail(?:ed|ure)?)s?\\s*:?\\s+(?:0|none)$|^(?!.*[1-9]\\d* (?:fail|"
     "error)).*\\b(?:0|no) (?:failed|failures?|errors?)\\b"},
    {ROLE_ROUTINE, KIND_OTHER, -4,
     "^(?:Compiling|Download(?:ing|ed)|Building|Installing|Fetching|Collecting|Unpacking|Setting up|Selecting|"
     "Preparing|Requirement already|Using|Resolving|copying|creating|Get:\\d+|Hit:\\d+|Linking|Generating|"
     "Scanning|Entering|Leaving) (?!.*(?:[Ff]ailed|rror:))|^\\[ *\\d+(?:%|/\\d+| of \\d+)\\] (?:Buil|Link|Comp|"
     "Gen)|^make(?:\\[\\d+\\])?: (?:Enter|Leav)ing"},
    {ROLE_ROUTINE, KIND_OTHER, -5,
     "^(?:\\S*[/-])?(?:cc|gcc|g\\+\\+|c\\+\\+|clang|clang\\+\\+|libtool:|rustc|ccache) +(?:-|compile|link)|"
     "^checking .*\\.\\.\\. |^-- (?:Looking|Performing|Detecting|Check)"},
    {ROLE_ROUTINE, KIND_OTHER, -5,
     "^Commit message: |^HEAD is now at |^\\[[\\w/-]+ [0-9a-f]{7,}\\] |"
     "^(?:\\* )?(?=\\d*[a-f])[0-9a-f]{7,12} (?:\\(|[A-Za-z])"},
    {ROLE_WARNING, KIND_OTHER, -3,
     "(?i)\\bretrying\\b|\\bwill retry\\b|\\btrying again\\b|\\(ignored\\)$|\\bnon-fatal\\b"},

    /* ShellCheck, whose lines would pass for a frame and an underline. */
    {ROLE_SECTION, KIND_LINT, 6, "^In (?!\\S+\\.php )(?<file>\\S+) line " LINE ":$"},
    {ROLE_MESSAGE, KIND_LINT, 6, "^\\^-*\\^? SC\\d{4}"},
    {ROLE_WRAPPER, KIND_OTHER, 0, "^For more information:$"},
    {ROLE_ROUTINE, KIND_OTHER, -4, "^https://www\\.shellcheck\\.net/wiki/"},

    /* Stack frames and quoted source. */
    {ROLE_FRAME, KIND_OTHER, -2, "^File \"(?<file>[^\"]+)\", line " LINE},
    {ROLE_FRAME, KIND_OTHER, -2,
     "^(?:at|from|❯|#\\d*|\\d+:) (?:.*[ (])?(?:file://)?" FILE_NAME "(?::line |:)" LINE "(?:[:) ]|$)"},
    {ROLE_FRAME, KIND_OTHER, -2,
     "^" FILE_NAME ":" LINE "(?::in [`']|: in \\S+$|: \\w*(?:Error|Exception|Failed)$|:$| \\+0x|$)"},
    {ROLE_FRAME, KIND_OTHER, -2,
     "^(?:-->|location:|Error Trace:|In|at:) +(?:.*[('])?" FILE_NAME "(?::| line )" LINE "|"
     "^(?<file>\\S*Rakefile):" LINE ":in "},
    {ROLE_FRAME, KIND_OTHER, -3,
     "^at \\S+ ?\\(|^at [\\w./$<>:]+$|^#\\d+ +0x|^\\d+: +(?:0x|<|\\S+::)|^\\.\\.\\. \\d+ more|^goroutine \\d+ \\[|"
     "^stack backtrace:|^[\\w./*()-]+\\((?:\\.\\.\\.|(?:\\{?0x\\w+\\}?,? ?)*)\\)$"},
    {ROLE_QUOTE, KIND_OTHER, -3,
     "^(?:> *)?\\d* *\\|(?: |$)|^[~^-]*\\^[~^ -]*$|^~+$|^(?:except|raise|catch|throw|def|class|if|try|return|"
     "assert|import)\\b.*[:;{)]$"},

    /* Those that pass a failure on, or count failures. One without weight only ends a block. */
    {ROLE_WRAPPER, KIND_OTHER, 0,
     "^Ran \\d+ tests? in |^Finished in \\d|^1\\.\\.\\d+$|^Total time: |^=+ (?:short test|warnings) summary|"
     "^Shadow bytes around|\\(\\d+ sub-exceptions?\\)$"},
    {ROLE_MESSAGE, KIND_TIMEOUT, 4,
     "The command \".*\" exited with 124\\.|^Error: Process completed with exit code 124"},
    {ROLE_WRAPPER, KIND_OTHER, 2,
     "The command \".*\" exited with 1[34]\\d\\.|^Error: Process completed with exit code 1[34]\\d"},
    {ROLE_WRAPPER, KIND_OTHER, -4,
     "The command \".*\" (?:exited with|failed)|^Done\\. Your build|^Your build has been stopped|"
     "^Error: Process completed with exit|^ERROR: Job failed: exit|^Finished: FAIL|marked build as failure|"
     "^Error: Bash exited with|^ERROR: script returned exit"},
    {ROLE_WRAPPER, KIND_OTHER, -1,
     "^g?make(?:\\[\\d+\\])?: (?:\\*\\*\\* (?:\\[|Waiting)|Target .* not remade)|^ninja: build stopped|"
     "^collect2(?:\\.exe)?: error|linker command failed|^\\S+:\\d+: recipe for target|^FAILED: \\S|"
     "^-- Configuring incomplete"},
    {ROLE_WRAPPER, KIND_OTHER, -1,
     "^error: (?:[Cc]ould not compile|aborting due|test failed|test run failed|build failed)|"
     "^error Command failed|^exit status \\d|ELIFECYCLE|^Exit status \\d|^errno \\d|^Failed at the |"
     "^Test failed\\.|^code E[A-Z]+$|^Lifecycle script|^command (?:failed$|sh -c)|^ERROR: InvocationError|"
     "^ERROR: \"\\S+\" exited with|^ERROR: +\\S+: commands failed"},
    {ROLE_WRAPPER, KIND_OTHER, -1,
     "^BUILD FAIL|^FAILURE: Build failed|^\\*\\* \\w+ FAILED \\*\\*|^> Task \\S+ FAILED| FAILURE \\[|"
     "^COMPILATION ERROR|^FAIL(?:\\s+\\S+\\s+[\\d.]+s)?$|^FAIL\\s.*\\[build failed\\]|^\\* Try:|^==\\d+==ABORTING|"
     "^Automatic merge failed"},
    {ROLE_DETAIL, KIND_OTHER, -6,
     "^(?:-> )?\\[Help \\d\\]|^To see the full stack trace|^Re-run Maven|^For more information about|"
     "^A complete log of this run|^This is probably not a problem with npm|^After correcting the problems"},
    {ROLE_WRAPPER, KIND_TEST, 1,
     "^=+ .*(?:FAILURES|ERRORS|\\d+ (?:failed|error)).* =+$|^test result: FAILED|^FAILED \\(|^(?:Tests?|"
     "Test Suites|Test Files):? +\\d+ failed|^\\d+ failing$|^\\d+ (?:examples?|tests? completed|runs|"
     "tests), .*\\d+ fail|^(?:[Ff]ailures|Failed examples|FAILURES!|ERRORS!):?$|^Tests run: .*\\d$|^⎯+ Failed"},
    {ROLE_WRAPPER, KIND_OTHER, 1,
     "^\\d+ (?:warnings? and \\d+ )?errors?(?: generated\\.)?$|^Found \\d+ errors?|^✖ \\d+ problems?|"
     "offenses? detected"},
    {ROLE_WRAPPER, KIND_OTHER, 1,
     "(?i)^\\W*(?:error: )?(?:\\S+ )?(?:child )?(?:process|command|script|task|job|step) (?:\\S+ )?(?:exited|"
     "failed|returned|finished) with |returned (?:a )?non-zero|^\\W*(?:\\S+ ){0,3}(?:tests?|build|checks?|"
     "compilation|command|job) fail(?:ed|ure|ures)\\W*$|'\\w+' errored after|^\\(.*\\) (?:Compilation failed|"
     "sbt\\.\\w+Exception)"},
    {ROLE_WRAPPER, KIND_OTHER, 1,
     "(?i)^\\W*(?:\\w+:? ){0,2}\\d+ (?:(?:out )?of \\d+ )?(?:\\w+ ){0,2}(?:failed|failures?|errors?|"
     "problems?)\\b[^:]*:?$|^Failed: Total \\d|^Fail(?:ing|ed) tests:$|^Test suite \\S+: FAIL|^Test suite failure"},

    /* Tests. */
    {ROLE_SECTION, KIND_TEST, 7, "^_{2,} (?:ERROR (?:at \\w+ of|collecting) )?(?<test>\\S.*?) _{2,}$"},
    {ROLE_SECTION, KIND_TEST, 7, "^(?:FAIL|ERROR): (?<test>\\w+) \\([\\w.]+\\)"},
    {ROLE_SECTION, KIND_TEST, 7, "^---- (?<test>\\S+) stdout ----|^FAIL +(?<test>\\S+ > .*)"},
    {ROLE_TITLE, KIND_TEST, 7, "^--- FAIL: (?<test>\\S+)"},
    {ROLE_TITLE, KIND_TEST, 7, "^● (?!Console$|Deprecation|Validation Warning)(?<test>.+)"},
    {ROLE_TITLE, KIND_TEST, 7, "^✖ (?<test>.+) \\([\\d.]+ms\\)$|^# +Failed test(?: '(?<test>.*)')?"},
    {ROLE_FRAME, KIND_OTHER, -2, "^# +at " FILE_NAME " line " LINE},
    {ROLE_DETAIL, KIND_TEST, 2, "^# {3,}\\S"},
    {ROLE_WRAPPER, KIND_TEST, 1,
     "^# Looks like you failed|Dubious, test returned|"
     "^Failed \\d+/\\d+ subtests|\\(Wstat: |^Failed tests?: +\\d|^Non-zero exit status: |^Result: FAIL"},
    {ROLE_TITLE, KIND_TEST, 7, "^not ok \\d+ (?:- )?(?!.*# (?:TODO|SKIP))(?<test>.*)"},
    {ROLE_SECTION, KIND_TEST, 7,
     "^\\d+\\) (?:Failure|Error):$|^\\d+\\) (?<test>[\\w\\\\]+::\\w+.*)|^(?:Failure|Error):$"},
    {ROLE_TITLE, KIND_TEST, 3, "^\\d+\\) (?<test>\\S.*)"},
    {ROLE_SECTION, KIND_TEST, 7, "^(?!Tests run)(?<test>\\S+) .*<<< (?:FAILURE|ERROR)!"},
    {ROLE_TITLE, KIND_TEST, 7,
     "^(?<test>\\S+ > .*) FAILED$|^- (?<test>.*) \\*\\*\\* FAILED \\*\\*\\*|^Failed (?<test>[\\w.]+) \\[[<\\d]"},
    {ROLE_LISTING, KIND_TEST, 6,
     "^(?:FAILED|ERROR) (?<file>\\S+\\.py)(?:::(?<test>\\S+))?|^rspec " FILE_NAME ":" LINE " # (?<test>.*)"},
    {ROLE_LISTING, KIND_TEST, 5,
     "^test (?<test>\\S+) \\.\\.\\. FAILED|^\\S+\\.py::(?<test>\\S+) (?:FAILED|ERROR)|"
     "^\\[ +FAILED +\\] (?<test>\\w+[./]\\S+)|^(?<test>\\w+) \\(.*\\) \\.\\.\\. (?:FAIL|ERROR)$|"
     "^\\d+ - (?<test>\\S+) \\((?:Failed|Timeout|SEGFAULT)\\)|^Test Case '(?<test>.*)' failed"},
    {ROLE_LISTING, KIND_TEST, 4,
     "^[✕×] (?<test>.*?)(?: \\(?\\d+ ?m?s\\)?)?$|^FAIL(?:ED)?:? +(?:\\[.*\\] )?\\S|<<< FAILURE!"},
    {ROLE_TITLE, KIND_TEST, 7, "^" FILE_NAME "[:(]" LINE "\\)?: (?:Failure$|FAILED:)"},
    {ROLE_MESSAGE, KIND_TEST, 7,
     "^E {2,}(?:assert |[\\w.]*(?:Error|Exception|Failed|Warning)\\b)|^Failure/Error: |^Failed asserting that|"
     "^assertion (?:`.*` )?failed|\\bXCTAssert\\w* failed"},
    {ROLE_DETAIL, KIND_TEST, 2,
     "^E(?: {2,}|$)|^expect\\(.*\\)\\.|^(?:[-+] )?(?:Expected|Received|Actual|expected|actual|got|left|right|"
     "but was|Difference)\\b(?: \\w+)*(?::| *$| +[-+] \\d)"},

    /* Compilers, linkers and linters. */
    {ROLE_MESSAGE, KIND_CRASH, 8,
     "^" FILE_NAME ":" LINE ":\\d+: runtime error: |^\\S+: " FILE_NAME ":" LINE ": .*Assertion .* failed|"
     "^Assertion failed: .* file " FILE_NAME ", line " LINE},
    {ROLE_MESSAGE, KIND_LINK, 8,
     "^(?:" FILE_NAME ":" LINE ": )?.*(?:undefined reference to|multiple definition of)|\\bundefined symbol: |"
     "^Undefined symbols for|\\bcannot find -l|\\berror LNK\\d"},
    {ROLE_MESSAGE, KIND_COMPILE, 8,
     "^(?:❌ +)?" FILE_NAME "[:(]" LINE "(?:[:,]\\d+)*(?:-\\d+)?\\)?(?::| -) (?:fatal )?(?:error|Error|ERROR)\\b|"
     "^e: (?:file://)?" FILE_NAME ": ?\\(?" LINE},
    {ROLE_MESSAGE, KIND_COMPILE, 8,
     "^(?!\\[WARN)" FILE_NAME ":\\[" LINE ",\\d+\\] |^error\\[E\\d+\\]: |^(?:PHP )?(?:Parse|"
     "Fatal) error: .* in " FILE_NAME " on line " LINE "|\\berror (?:TS|CS|MSB|NU)\\d+:"},
    {ROLE_SECTION, KIND_COMPILE, 8, "^CMake Error at (?<file>[^:]+):" LINE},
    {ROLE_MESSAGE, KIND_LINT, 7,
     "^" LINE ":\\d+ +(?:error|✖) +\\S|^" FILE_NAME ":" LINE ":(?:\\d+:)? (?:[A-Z]{1,4}\\d{3,4}\\b|[CEFW]: )|"
     "^" LINE " +\\| ERROR +\\|"},
    {ROLE_DETAIL, KIND_OTHER, -2, "^" FILE_NAME ":" LINE ":\\d+: note: in instantiation of "},
    {ROLE_DETAIL, KIND_OTHER, -2,
     "^(?:\\S+:\\d+(?::\\d+)?: +|= )?(?:note|help|hint)(?::| )|^(?:symbol|location|required|found|reason) *: "},
    {ROLE_INTRO, KIND_OTHER, -2, "^(?<file>[^\\s:]+):" LINE ":(?:\\d+:)? +(?:recursively )?required (?:from|by) "},
    {ROLE_INTRO, KIND_OTHER, -2,
     "^In file included from |: [Ii]n (?:\\w+ )*(?:function|constructor|instantiation)|: At top level:"},
    {ROLE_WARNING, KIND_OTHER, -2,
     "(?i)^(?:\\S+ )?\\[?warn(?:ing)?\\b|\\bwarning(?:\\[\\w+\\])?:|^\\d+:\\d+ +warning |\\bdeprecat|^[WN]: |"
     "^npm notice|^Notice:"},
    {ROLE_MESSAGE, KIND_COMPILE, 7, "^(?<file>\\S+\\.go):" LINE ":\\d+: \\S"},

    /* Exceptions and crashes. */
    {ROLE_TITLE, KIND_EXCEPTION, 5, "^Traceback \\(most recent call last\\)"},
    {ROLE_CHAIN, KIND_EXCEPTION, -2,
     "^The above exception was the direct cause|^During handling of the above exception"},
    {ROLE_CHAIN, KIND_EXCEPTION, 3, "^Caused by:"},
    {ROLE_TITLE, KIND_CRASH, 7, "^thread '.*' (?:\\(\\d+\\) )?panicked at " FILE_NAME ":" LINE ":\\d+:$"},
    {ROLE_MESSAGE, KIND_CRASH, 7,
     "\\bpanicked at (?:.*, " FILE_NAME ":" LINE ")?|^panic: |^fatal error: (?:all goroutines|concurrent map|"
     "runtime)|^terminate called "},
    {ROLE_SECTION, KIND_CRASH, 9, "(?:ERROR|WARNING): \\w+Sanitizer: |^==\\d+== Invalid (?:read|write|free)"},
    {ROLE_TITLE, KIND_EXCEPTION, 5, "^rake aborted!|^rails aborted!"},
    {ROLE_TITLE, KIND_OTHER, 4, "^\\* What went wrong:"},
    {ROLE_MESSAGE, KIND_CRASH, 6,
     "Segmentation fault|\\(core dumped\\)|\\bBus error\\b|Illegal instruction|\\bAbort trap\\b|"
     "stack smashing detected|double free or|[Aa]ccess violation|\\bSIGSEGV\\b"},

    /* The machine, the network and packages. */
    {ROLE_MESSAGE, KIND_RESOURCE, 8,
     "No space left on device|Disk quota exceeded|(?i:\\bout of memory\\b)|OutOfMemoryError|"
     "Cannot allocate memory|Too many open files|\\bENOSPC\\b|\\bOOMKilled\\b|^Killed$|\\d Killed |"
     "Killed signal terminated"},
    {ROLE_MESSAGE, KIND_TIMEOUT, 7,
     "^No output has been received in|^The job exceeded the maximum|^Error: .* has (?:timed out|"
     "exceeded the maximum)|execution took longer than|^Timeout \\(\\d+ minutes\\) reached|^Build timed out"},
    {ROLE_MESSAGE, KIND_DEPENDENCY, 7,
     "^E: (?:Unable to|Package|Failed to fetch|Version|Unmet)|Could not find a version that|"
     "No matching distribution|ResolutionImpossible|^ERESOLVE |Could not resolve (?:dependencies|all)|"
     "could not be resolved|unmet dependencies|No matching version found|failed to select a version|"
     "no matching package named|Could not find (?:gem|artifact)|no required module provides|cannot find package"},
    {ROLE_MESSAGE, KIND_DEPENDENCY, 7,
     "\\bModuleNotFoundError: |Cannot find module |No module named |cannot load such file|"
     "error while loading shared libraries|Can't locate \\S+ in @INC"},
    {ROLE_MESSAGE, KIND_NETWORK, 6,
     "^curl: \\(\\d+\\)|Connection (?:refused|reset|timed out)|Could not resolve host|Name or service not known|"
     "failure in name resolution|Network is unreachable|ECONNREFUSED|ECONNRESET|ETIMEDOUT|ENOTFOUND|EADDRINUSE|"
     "Address already in use|unable to access 'http|returned error: |certificate verify failed|Bad Gateway|"
     "Service Unavailable|\\(HTTP [45]\\d\\d\\)"},
    {ROLE_MESSAGE, KIND_EXCEPTION, 6,
     "^(?:Uncaught |Unhandled exception\\. )?[\\w$.:\\\\]*[A-Za-z]Error(?: \\[\\w+\\])?(?::(?!:)|$|"
     " at " FILE_NAME ":" LINE ")|^(?:Uncaught |"
     "Unhandled exception\\. )?[\\w$.:\\\\]*[A-Za-z]Exception(?: \\[\\w+\\])?(?::(?!:)|$|"
     " at " FILE_NAME ":" LINE ")|^(?:Uncaught |"
     "Unhandled exception\\. )?[\\w$.:\\\\]*[A-Za-z]Failure(?: \\[\\w+\\])?(?::(?!:)|$|"
     " at " FILE_NAME ":" LINE ")|^Exception(?::| in thread)|^\\*\\* \\([\\w.]+\\) |"
     "^" FILE_NAME ":" LINE ":in .*\\(\\S+\\)$"},
    {ROLE_MESSAGE, KIND_OTHER, 6,
     ": command not found|^\\S+: (?:\\d+: )?\\S+: not found$|^fatal: |^FATAL[: ]|^CONFLICT \\(|"
     "\\*\\*\\* .*Stop\\.$|^configure: error: |^CMake Error|is not recognized as"},

    /* What any tool may say. */
    {ROLE_MESSAGE, KIND_OTHER, 5,
     "No such file or directory|Permission denied|Operation not permitted|Read-only file system|\\bENOENT\\b|"
     "\\bEACCES\\b|: [Ss]yntax error|unbound variable"},
    {ROLE_MESSAGE, KIND_OTHER, 4, "^Failed to execute goal|^Execution failed for task"},
    {ROLE_MESSAGE, KIND_OTHER, 5,
     "(?i)" WORD "error(?:\\[\\w+\\])?(?::(?!:)|\\]|!)|" WORD "fatal(?::|\\]|!)|^error |^E: |\\blevel=(?:error|"
     "fatal)|\"(?:level|severity)\": ?\"(?:error|fatal)\""},
    {ROLE_MESSAGE, KIND_OTHER, 4,
     WORD "ERROR" END "|" WORD "FATAL" END "|" WORD "CRITICAL" END "|" WORD "FAIL(?:ED|URE)?" END "|^[✖✗✘❌⨯]|^ERR!"},
    {ROLE_MESSAGE, KIND_OTHER, 4, "^" FILE_NAME ": ?" LINE ":(?:\\d+:?)? ?\\S"},
    {ROLE_MESSAGE, KIND_OTHER, 3, "^diff --git |^--- \\S|^Diff in "},
    {ROLE_QUOTE, KIND_OTHER, -2, "^(?:\\+\\+\\+ |@@ |index \\w+\\.\\.|[-+](?![-+]{3}))"},
    {ROLE_MESSAGE, KIND_OTHER, 3,
     "(?i)" WORD "fail(?:ed|ure|ures|s|ing)?" END "|" WORD "errors?" END "|" WORD "errored" END "|\\btimed out\\b|"
     WORD "aborted" END "|" WORD "exception" END "|\\bdenied\\b"},
    {ROLE_MESSAGE, KIND_OTHER, 2,
     "(?i)\\bcannot |\\bcan't |\\bcould not |\\bcouldn't |\\bunable to |\\bnot found\\b|\\bdoes not |\\bdid not |"
     "\\bis not |" WORD "invalid" END "|" WORD "illegal" END "|" WORD "undefined" END "|"
     WORD "unsupported" END "|\\bnot (?:available|installed|supported|allowed)|" WORD "missing" END "|"
     WORD "unexpected" END "|" WORD "expected" END "|" WORD "unknown" END "|\\bno such |" WORD "mismatch|"
     WORD "exceed|" WORD "broken" END "|" WORD "timeout" END "|^please |\\bmust |\\bshould "},
};
/* clang-format on */

const size_t rule_count = COUNT_OF(rules);
_Static_assert(COUNT_OF(rules) <= MAX_RULES, "a matcher has room for every rule");

const struct rule echoed_command = {ROLE_ROUTINE, KIND_OTHER, -3, NULL};

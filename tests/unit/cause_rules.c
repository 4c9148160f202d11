/*
 * Each rule is the first that its sample matches, and the quick look for errors finds what it
 * should.
 */
#include "tests/unit/unit.h"

#include "formats/base/buf.h"
#include "replay/cause/rule_matcher.h"

static void each_rule_has_a_sample(void **state)
{
    (void)state;
    struct buf samples = {0};
    struct error err;
    assert_true(buf_read_file(&samples, "tests/data/causes/rules.txt", 1 << 20, &err));
    struct rule_matcher *matcher = rule_matcher_new();
    size_t count = 0;
    for (const char *line = buf_string(&samples); *line; line += strcspn(line, "\n") + 1, count++) {
        struct slice text = {line, strcspn(line, "\n")};
        const struct rule *rule = rule_matcher_find(matcher, text).rule;
        if (count >= rule_count || rule != &rules[count])
            print_error("another rule matches: %.*s\n", (int)text.length, line);
        assert_ptr_equal(rule, &rules[count]);
    }
    assert_int_equal(count, rule_count);
    rule_matcher_free(matcher);
    buf_free(&samples);
}

static bool may_be_error(const char *text)
{
    struct rule_matcher *matcher = rule_matcher_new();
    bool result = rule_matcher_may_be_error(matcher, (struct slice){text, strlen(text)});
    rule_matcher_free(matcher);
    return result;
}

static void the_quick_look_comes_from_the_patterns(void **state)
{
    (void)state;
    assert_true(may_be_error("cp: NO SPACE LEFT ON DEVICE"));
    assert_true(may_be_error("a.c:1: error: x"));
    assert_true(may_be_error("KeyError: 'x'"));
    assert_true(may_be_error("java.lang.IllegalStateException: x"));
    assert_false(may_be_error("[ 10%] Building C object a.o"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_rule_has_a_sample),
                                       cmocka_unit_test(the_quick_look_comes_from_the_patterns)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The demos that a command line names: a script, a tape, or each picture of a page. */
#ifndef EXPORT_DEMO_DEMO_LIST_H
#define EXPORT_DEMO_DEMO_LIST_H

#include "export/demo/demo.h"
#include "formats/base/map.h"

/* The command line's, which count over what a demo sets. */
struct demo_options {
    struct words outputs, given;
    bool check, checks_content, dry_run, is_quiet;
    int clock; /* below 0 unless it is given; 1 is real */
    struct size size;
    struct look_options look;
    struct redact_options redact;
};

extern const struct field demo_fields[];

struct listed_demo {
    struct demo demo;
    struct config config;
    const char *page;   /* NULL unless it is a picture of one */
    const char *recipe; /* of a picture: its title, its command and its script, a line each */
};

/* Zeroed is empty. */
struct demo_list {
    struct listed_demo **items;
    size_t count, capacity;
    struct map makers; /* by the hash of an output's path */
    bool has_faults;
};

/* Adds those of the file that can be run. The faults of any others are reported. */
void demo_list_add_file(struct demo_list *list, const char *path,
                        const struct demo_options *options);

void demo_list_free(struct demo_list *list);

#endif

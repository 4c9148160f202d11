/* reel-ctl doctor: tries what the tools depend on, and gives the cure for what is missing. */
#ifndef RECORD_CLI_DOCTOR_H
#define RECORD_CLI_DOCTOR_H

/* argv[0] is the verb, and `self` this program's own. Returns the exit status. */
int doctor_run(const char *self, int argc, char **argv);

#endif

/* Puts a file into the program as it is built, with a NUL after it. Declare `name` as an array. */
#ifndef FORMATS_OS_LINKED_FILE_H
#define FORMATS_OS_LINKED_FILE_H

#ifdef __APPLE__
#define LINKED_SECTION ".const_data"
#define LINKED_PREFIX "_"
#else
#define LINKED_SECTION ".section .rodata"
#define LINKED_PREFIX ""
#endif

#define LINK_FILE(name, path)                                                                      \
    __asm__(LINKED_SECTION "\n.balign 16\n.globl " LINKED_PREFIX #name "\n" LINKED_PREFIX #name    \
                           ":\n.incbin \"" path "\"\n.byte 0\n.text\n")

#endif

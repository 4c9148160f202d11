#!/bin/sh
# A pretend build for the README's clip. Its warning is on screen for a moment only.
for part in tokenizer grid scene; do
    for spinner in ⠋ ⠙ ⠹ ⠸; do
        printf '\r\033[36m%s\033[m compiling %s' "$spinner" "$part"
        sleep 0.08
    done
    printf '\r\033[K\033[32m✓\033[m %s\n' "$part"
done
printf '\033[33mwarning:\033[m disk is 99%% full, will retry'
sleep 0.04
printf '\r\033[K\033[36m⠋\033[m linking'
sleep 1.3
printf '\r\033[K\033[1mscene.c:214: \033[31mundefined reference to %s\033[m\n' "\`grid_row'"
printf '\033[1;31m✗ build failed\033[m\n'
exit 2

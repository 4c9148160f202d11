#!/bin/sh
printf 'name? '
read -r name
printf '\033[31mhello\033[m %s\n' "$name"
read -r _
read -r _
exit 3

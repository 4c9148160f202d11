#!/bin/sh
# in_bare_chroots.sh ARCHIVE FOLDER: runs the README's three jobs from the portable archive, as a user without
# root, in a minimal Debian 12 and 13. Those are made in FOLDER, and kept.
set -eu
mkdir -p "$2"
for suite in bookworm trixie; do
    root=$2/$suite
    [ -d "$root" ] || debootstrap --variant=minbase $suite "$root" >/dev/null
    home='/tmp/any folder'
    rm -rf "${root:?}$home"
    mkdir "$root$home"
    tar -C "$root$home" --strip-components=1 -xzf "$1"
    sed -n 's/^\$ //p' "$root$home/README.md" >"$root$home/jobs"
    chown -R nobody "$root$home"
    echo "== $suite"
    # shellcheck disable=SC2016 # the inner shell expands it
    unshare --mount sh -ec 'mount -t proc proc "$1/proc"; mount --rbind /dev "$1/dev"; exec chroot --userspec=nobody "$@"' - \
        "$root" env -i HOME="$home" PATH="$home/bin:/usr/bin:/bin" sh -ec \
        'cd ~/docs/examples; sh -ex ~/jobs </dev/null; test -s bug.gif; test -s ls.png'
done

#!/bin/sh
# deb.sh FOLDER VERSION OUT: packs what `make install` put in FOLDER/debian/ttyreel.
set -eu
umask 022
here=$(cd "$(dirname "$0")" && pwd)
version=$2
out=$(cd "$3" && pwd)
cd "$1"
root=debian/ttyreel
docs=$root/usr/share/doc/ttyreel

strip --remove-section=.comment --remove-section=.note $root/usr/bin/*
gzip -9n $root/usr/share/man/man1/*
for licence in "$docs/LICENSE" "$docs"/*.txt; do
    printf '== %s\n\n%s\n\n' "${licence##*/}" "$(cat "$licence")"
    rm "$licence"
done >$docs/copyright
cp "$here/control" debian/control
cat >debian/changelog <<ENTRY
ttyreel ($version) unstable; urgency=medium

  * Version $version.

 -- $(sed -n 's/^Maintainer: //p' debian/control)  $(date -R -u -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")
ENTRY
gzip -9n <debian/changelog >$docs/changelog.gz

mkdir $root/DEBIAN
(cd $root && find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums)
dpkg-shlibdeps --warnings=0 $root/usr/bin/*
dpkg-gencontrol -P$root
dpkg-deb --root-owner-group --build $root "$out"

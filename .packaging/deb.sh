#!/bin/sh
# deb.sh FOLDER VERSION OUT: packs what `make install` put in FOLDER/debian/ttyreel.
set -eu
umask 022
here=$(cd "$(dirname "$0")" && pwd)
version=$2
out=$(cd "$3" && pwd)
cd "$1"
tools=debian/ttyreel shared=debian/libttyreel0 dev=debian/libttyreel-dev
lib=usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)

mkdir -p "$shared/$lib" $dev/usr
mv "$tools/$lib"/libttyreel.so.* "$shared/$lib"
mv $tools/usr/lib $tools/usr/include $dev/usr
strip --remove-section=.comment --remove-section=.note $tools/usr/bin/* "$shared/$lib"/*
strip --strip-debug --remove-section=.comment "$dev/$lib/libttyreel.a"
gzip -9n $tools/usr/share/man/man1/*

for licence in $tools/usr/share/doc/ttyreel/LICENSE "$tools"/usr/share/doc/ttyreel/*.txt; do
    printf '== %s\n\n%s\n\n' "${licence##*/}" "$(cat "$licence")"
    rm "$licence"
done >debian/copyright
cp "$here/control" debian/control
cat >debian/changelog <<ENTRY
ttyreel ($version) unstable; urgency=medium

  * Version $version.

 -- $(sed -n 's/^Maintainer: //p' debian/control)  $(date -R -u -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")
ENTRY

mkdir $tools/DEBIAN $shared/DEBIAN $dev/DEBIAN
echo "libttyreel 0 libttyreel0 (>= $version)" >$shared/DEBIAN/shlibs
echo 'activate-noawait ldconfig' >$shared/DEBIAN/triggers
dpkg-shlibdeps --warnings=0 -T$tools.substvars $tools/usr/bin/*
dpkg-shlibdeps --warnings=0 -T$shared.substvars "$shared/$lib"/*
for root in $tools $shared $dev; do
    docs=$root/usr/share/doc/${root#debian/}
    mkdir -p "$docs"
    cp debian/copyright "$docs"
    gzip -9n <debian/changelog >"$docs/changelog.gz"
    (cd "$root" && find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums)
    dpkg-gencontrol -p"${root#debian/}" -P"$root" -T"$root.substvars"
    dpkg-deb --root-owner-group --build "$root" "$out"
done

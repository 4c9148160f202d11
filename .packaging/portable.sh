#!/bin/sh
# portable.sh FOLDER OUT: adds its libraries to what `make install` put in FOLDER, and packs it into OUT.
# shellcheck disable=SC2016 # the dynamic linker expands $ORIGIN, and pkg-config ${pcfiledir}
set -eu
umask 022
out=$(cd "$2" && pwd)
cp -R README.md docs "$1"
cd "$1"
mkdir lib/ttyreel licenses
mv share/doc/ttyreel/* licenses
rm -r share/doc

# One query for all, as each reads dpkg's whole database.
owners=$(dpkg-query --search '*.so*')
# The C library stays the system's own: its parts must match each other and the system's loader.
for library in $(ldd bin/* lib/libttyreel.so | awk '$2 == "=>" { print $3 }' | sort -u); do
    # dpkg knows a library under /lib or under /usr/lib, and only one of the two.
    file=$(realpath "$library")
    package=$(echo "$owners" | awk -v file="${file#/usr}" '$NF == file || $NF == "/usr" file' | sed 's/:.*//;q')
    [ "${package:?no package owns $library}" != libc6 ] || continue
    cp "$file" "lib/ttyreel/${library##*/}"
    cp "/usr/share/doc/$package/copyright" "licenses/$package"
    dpkg-query --show --showformat "${library##*/}"': ${source:Package} ${source:Version}, licenses/${Package}\n' \
        "$package:$(dpkg --print-architecture)"
done >libraries
cp /usr/share/doc/libstb-dev/copyright licenses/libstb-dev
cp -RL /usr/share/common-licenses licenses

strip bin/* lib/libttyreel.so
strip --strip-debug lib/libttyreel.a
# An RPATH, unlike a RUNPATH, also serves the libraries' own libraries. No command that we record inherits it.
patchelf --force-rpath --set-rpath '$ORIGIN/../lib/ttyreel' bin/*
patchelf --force-rpath --set-rpath '$ORIGIN/ttyreel' "$(realpath lib/libttyreel.so)"
sed -i -e 's|^prefix=.*|prefix=${pcfiledir}/../..|' -e 's|^libdir=.*|libdir=${prefix}/lib|' \
    -e 's|^Libs: .*|& -Wl,-rpath-link,${libdir}/ttyreel|' lib/pkgconfig/ttyreel.pc

glibc=$(objdump -T bin/* lib/libttyreel.so lib/ttyreel/* | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -n 1)
cat - libraries >BUNDLED <<END
This build needs glibc ${glibc#GLIBC_} or later.

The libraries in lib/ttyreel are unchanged copies from $(sed -n 's/^PRETTY_NAME="\(.*\)"/\1/p' /etc/os-release), which
publishes their source. You may replace any of them. Each is listed with its source package and its licence.

END
rm libraries
name=${PWD##*/}
tar -C .. --owner=0 --group=0 --sort=name -czf "$out/$name.tar.gz" "$name"
echo "$2/$name.tar.gz needs glibc ${glibc#GLIBC_} or later"

#!/bin/sh
# on_aarch64.sh FOLDER PACKAGE...: builds for aarch64 against those Debian packages, and runs the tests of formats,
# replay and pictures under qemu-user.
# shellcheck disable=SC2016 # other shells expand those
set -eu
build=$1
shift
mkdir -p "$build/tested/bin" "$build/tested/tests/unit"
build=$(cd "$build" && pwd)
root=$build/root
[ -d "$root" ] || mmdebstrap --quiet --variant=extract --arch=arm64 --skip=check/qemu --include="$*" \
    "$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" "$root"
# Outside a chroot, an absolute link would lead to this machine's own files.
find "$root" -type l -lname '/*' ! -lname "$root/*" -exec sh -c 'ln -sfn "$1$(readlink "$2")" "$2"' - "$root" {} \;

PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=$root/usr/lib/aarch64-linux-gnu/pkgconfig:$root/usr/share/pkgconfig \
    make -j"$(nproc)" BUILD="$build" CC="aarch64-linux-gnu-gcc --sysroot=$root" AR=aarch64-linux-gnu-ar \
    OBJCOPY=aarch64-linux-gnu-objcopy CFLAGS='-O2 -Werror' test-programs

# qemu prefers any file under its prefix to the real one, so that has only the libraries.
prefix=$build/prefix
mkdir -p "$prefix/usr/lib"
ln -sfn "$root/lib" "$prefix/lib"
ln -sfn "$root/usr/lib/aarch64-linux-gnu" "$prefix/usr/lib/aarch64-linux-gnu"

# Each program gets a script that runs it in qemu. It is told the script's path, to find the other tools beside that.
for program in "$build"/bin/* "$build"/tests/unit/*; do
    script=$build/tested${program#"$build"}
    printf '#!/bin/sh\nexec "%s" -L "%s" -0 "$0" "%s" "$@"\n' "$(command -v qemu-aarch64)" "$prefix" "$program" \
        >"$script"
    chmod +x "$script"
done
# Under qemu, the recorder cannot learn from the kernel what a program waits for, which these tests need.
TTYREEL_BUILD=$build/tested TTYREEL_EMULATED=1 /usr/bin/python3 -B -m pytest -c tests/pytest.ini -n "$(nproc)" \
    -k 'not (a_hang_and_a_silent_failure or the_demo_shows_the_same or a_command_that_waits_is_pictured or works_in_silence)' \
    -m 'not browser' tests/formats tests/replay tests/snap tests/export/test_clips.py \
    tests/project/test_build_and_layers.py::test_unit

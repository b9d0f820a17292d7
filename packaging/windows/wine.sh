#!/usr/bin/env bash
# Builds and tries the Windows program on Linux. Needs wine, wine64, nsis, binutils, micromamba and uv.
#   wine.sh build                          the bundle and its installer, in dist/
#   wine.sh python -m pytest tests/core    any Windows command
set -euo pipefail
cd "$(dirname "$0")/../.."

work=${WINE_WORK:-$PWD/build/wine}
python=$work/python
export WINEPREFIX=$work/prefix WINEDEBUG=-all LC_ALL=${LC_ALL:-C.UTF-8}
export WINEDLLOVERRIDES='winedbg.exe=d;mscoree=d;mshtml=d'  # Each would wait for a click.

prepare() {
    rm -rf "$python"
    micromamba create -qy -p "$python" --platform win-64 -c conda-forge python=3.12
    rm -r "${python:?}/lib"  # To Wine this is Lib, which it would hide.
    rm "$python/DLLs/_wmi.pyd"  # Aborts under Wine 8; Python does without it.
    echo 'import _winapi; del _winapi.CopyFile2' >"$python/Lib/sitecustomize.py"  # Likewise.
    # The DLLs' licences stay in micromamba's cache. notices.py looks beside Python's own.
    for name in bzip2 libexpat libffi liblzma libsqlite libzlib openssl vc14_runtime; do
        cached=$(grep -hoP '"extracted_package_dir": "\K[^"]+' "$python/conda-meta/$name"-*.json)
        find "$cached/info" -ipath '*/licenses/*' -type f ! -iname '*.rtf' -exec cat {} + \
            >"$python/LICENSE_$name.txt"
    done
    # Later Qt releases need the system's ICU, which Wine 8 lacks.
    sed -E 's/^(pyside6-essentials|shiboken6)==.*/\1==6.9.3/' packaging/constraints.txt \
        >"$work/constraints.txt"
    uv pip install -q --python-platform windows --python-version 3.12 \
        --target "$python/Lib/site-packages" -c "$work/constraints.txt" \
        -r pyproject.toml --extra test -r packaging/requirements.txt
    wine winecfg -v win10
    # Wheels written in Rust get random bytes from a DLL that Wine 8 lacks. This one only forwards.
    system=$WINEPREFIX/drive_c/windows/system32
    if [ ! -e "$system/bcryptprimitives.dll" ]; then
        echo 'EXPORTS ProcessPrng = advapi32.SystemFunction036' >"$work/random.def"
        ld -m i386pep --shared -e 0 "$work/random.def" -o "$system/bcryptprimitives.dll"
    fi
    touch "$work/ready"
}

[ -e "$work/ready" ] || prepare
export WINEPATH="Z:$python;Z:$python/Library/bin"
# Under Wine 8, Python can't start if its output goes straight to a file.
[ -t 1 ] || exec > >(cat) 2>&1

if [ "$1" = build ]; then
    wine python -m PyInstaller --noconfirm --clean packaging/dutydesk.spec
    # A 64-bit installer, so that trying it needs no 32-bit Wine.
    makensis -V2 -INPUTCHARSET UTF8 '-XTarget amd64-unicode' packaging/windows/installer.nsi
else
    exec wine "$@"
fi

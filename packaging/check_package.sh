#!/usr/bin/env bash
# Installs the project outside the checkout, from the wheel and from a git URL, and tries each.
# $1 is a Python that has the dependencies, which are borrowed rather than installed twice more.
set -euo pipefail
cd "$(dirname "$0")/.."
project=$PWD
python=$(realpath --no-symlinks "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

dependencies=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')

try() {
    "$python" -m venv --without-pip "$work/$1"
    "$python" -m pip --python "$work/$1/bin/python" install -q --no-deps "$2"
    # A path named in a .pth file has its own .pth files ignored, so the checkout stays unseen.
    echo "$dependencies" >"$(echo "$work/$1"/lib/*/site-packages)/dependencies.pth"
    "$python" "$project/packaging/try_program.py" "$work/$1/bin/dutydesk"
}

# The wheel is built from the source package, so this checks both.
"$python" -m build --outdir "$work/dist" "$project" >"$work/log" 2>&1 || { cat "$work/log"; exit 1; }
try wheel "$work"/dist/*.whl

# A repository of its own, so that what is not yet committed is checked too.
git init -q "$work/repository"
git --git-dir "$work/repository/.git" --work-tree "$project" add --all
git -C "$work/repository" -c user.name=CI -c user.email=ci@localhost commit -qm "The working tree"
try git "git+file://$work/repository"

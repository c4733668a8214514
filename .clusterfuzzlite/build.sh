#!/bin/bash
# Builds every libFuzzer target into $OUT, with its seeds, for ClusterFuzzLite and OSS-Fuzz.
set -euo pipefail
cd "$SRC/optwitness"

cargo fuzz build --sanitizer "${SANITIZER:-address}"
built="${CARGO_TARGET_DIR:-fuzz/target}/$(rustc --print host-tuple)/release"
for target in $(cargo fuzz list); do
  case $target in
    twin-*) continue ;; # They need a solver, which the image that runs the targets lacks.
    module | reader | verifier) seeds=corpus/seeds/text ;;
    *) seeds=corpus/seeds/bytes ;;
  esac
  cp "$built/$target" "$OUT/"
  zip -qj "$OUT/${target}_seed_corpus.zip" "$seeds"/*
done
printf '[libfuzzer]\nmax_len = 65536\n' > "$OUT/module.options"

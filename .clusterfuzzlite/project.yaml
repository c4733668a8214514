language: rust
# OSS-Fuzz needs the public URL here, and the project has none yet. ClusterFuzzLite does not.
main_repo: https://example.invalid/optwitness.git
fuzzing_engines:
  - libfuzzer
sanitizers:
  - address

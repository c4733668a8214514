FROM gcr.io/oss-fuzz-base/base-builder-rust
# The image selects its own nightly by this variable, and that is older than our rust-version.
ENV RUSTUP_TOOLCHAIN=nightly-2026-04-03
RUN rustup toolchain install "$RUSTUP_TOOLCHAIN" --no-self-update --profile minimal --component rust-src
COPY . $SRC/optwitness
WORKDIR $SRC/optwitness
COPY .clusterfuzzlite/build.sh $SRC/

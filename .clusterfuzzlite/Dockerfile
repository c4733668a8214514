FROM gcr.io/oss-fuzz-base/base-builder-rust
COPY . $SRC/optwitness
WORKDIR $SRC/optwitness
COPY .clusterfuzzlite/build.sh $SRC/

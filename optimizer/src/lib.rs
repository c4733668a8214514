//! Internal to optwitness: the reference passes.

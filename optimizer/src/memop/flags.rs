//! The flags of pgo-memop-opt.

flags! {
    memop;
    disable: bool = false, ["disable-memop-opt"] "Version no memory operation";
    count_threshold: u32 = 1000, ["pgo-memop-count-threshold"] "The least count of a size that gets a version";
    percent_threshold: u32 = 40, ["pgo-memop-percent-threshold"] "The least share, of the calls that no earlier version takes";
    max_versions: u32 = 3, ["pgo-memop-max-version"] "The most versions of one call; 0 for no limit";
    scale_count: bool = true, ["pgo-memop-scale-count"] "Scale a value profile to the count of its block";
    comparisons: bool = true, ["pgo-memop-optimize-memcmp-bcmp"] "Version memcmp and bcmp too";
    max_size: u32 = 128, ["memop-value-prof-max-opt-size"] "The largest size that gets a version";
}
